package sparkframes;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;
import sparkframes.internal.plan.FrameFiles;
import sparkframes.internal.plan.LiftFrameCalls;
import sparkframes.internal.plan.PlanFrameOperators;
import sparkframes.internal.plan.PreloadForFrameCalls;
import sparkframes.internal.sql.SqlFunctions;
import sparkframes.internal.sql.ValueLabels;
import sparkframes.internal.table.quality.ExpandQuality;
import sparkframes.internal.table.registry.TableFunctions;
import sparkframes.internal.write.OverwriteCheck;
import sparkframes.internal.write.video.PlanVideoWrites;
import sparkframes.internal.write.webdataset.WebDatasetFormat;

/**
 * Adds the functions and planner rules to a session. {@link FramesPlugin} installs it; it also
 * works alone, as {@code spark.sql.extensions=sparkframes.FramesExtensions}.
 */
public final class FramesExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SqlFunctions.injectInto(extensions);
    TableFunctions.injectInto(extensions);

    extensions.injectPreCBORule(session -> new LiftFrameCalls());
    extensions.injectPreCBORule(session -> new FrameFiles.SmallWrites());
    extensions.injectQueryStagePrepRule(session -> new PlanFrameOperators());
    extensions.injectColumnar(session -> PlanFrameOperators.columnar());
    extensions.injectOptimizerRule(unused -> new ExpandQuality());
    extensions.injectOptimizerRule(unused -> new PreloadForFrameCalls());
    extensions.injectPostHocResolutionRule(session -> new PlanVideoWrites());
    extensions.injectOptimizerRule(unused -> new ValueLabels());
    OverwriteCheck.injectInto(extensions);
    WebDatasetFormat.injectInto(extensions);
    return BoxedUnit.UNIT;
  }
}
