package sparkframes.internal.pairs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import sparkframes.internal.columnar.FrameSchema;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.paired.PairedColumn;
import sparkframes.internal.quality.AsScored;
import sparkframes.internal.quality.cambi.CambiFunction;
import sparkframes.internal.quality.model.VmafModels;
import sparkframes.internal.quality.psnr.PsnrPlanes;
import sparkframes.internal.quality.ssim.MultiScaleSsimFunction;
import sparkframes.internal.quality.ssim.SsimFunction;
import sparkframes.internal.quality.vmaf.VmafScores;
import sparkframes.internal.sql.FrameCall;

/** Each column of {@code video_quality} as an expression over the paired scan. */
final class ScoreExpressions {
  /** In the order of the parameters of {@link VmafScores}. */
  private static final List<PairedColumn> NEIGHBOURS =
      List.of(
          PairedColumn.PREVIOUS,
          PairedColumn.PREVIOUS_2,
          PairedColumn.PREVIOUS_3,
          PairedColumn.PREVIOUS_4,
          PairedColumn.NEXT,
          PairedColumn.NEXT_2);

  private final QualityTable table;
  private final AsScored asScored;
  private final Map<String, Attribute> scanned = new HashMap<>();

  ScoreExpressions(QualityTable table, AsScored asScored, List<? extends Attribute> scanColumns) {
    this.table = table;
    this.asScored = asScored;
    scanColumns.forEach(column -> scanned.put(column.name(), column));
  }

  Expression column(String name) {
    return switch (name) {
      case QualityTable.REFERENCE_FRAME -> scored(PairedColumn.REFERENCE_FRAME);
      case QualityTable.DISTORTED_FRAME -> scored(PairedColumn.DISTORTED_FRAME);
      default ->
          ScoreColumn.named(name, table.options().metrics())
              .map(this::score)
              .orElseGet(() -> scanned(name));
    };
  }

  private Expression score(ScoreColumn column) {
    return switch (column.metric) {
      case VMAF -> field(vmaf(), column);
      case PSNR -> field(onPair(new PsnrPlanes()), column);
      case SSIM -> onPair(new SsimFunction());
      case MS_SSIM -> onPair(new MultiScaleSsimFunction());
      case CAMBI ->
          FrameCall.of(new CambiFunction(), List.of(scored(PairedColumn.DISTORTED_FRAME)));
    };
  }

  private Expression vmaf() {
    VmafModels models = Objects.requireNonNull(table.models());
    List<Expression> arguments = new ArrayList<>(pair());
    for (PairedColumn neighbour : NEIGHBOURS) {
      boolean isNeeded =
          neighbour.distance() >= -models.framesBefore()
              && neighbour.distance() <= models.framesAfter();
      arguments.add(isNeeded ? scored(neighbour) : new Literal(null, FrameSchema.TYPE));
    }
    return FrameCall.of(new VmafScores(models), arguments);
  }

  private Expression onPair(FrameFunction metric) {
    return FrameCall.of(metric, pair());
  }

  private List<Expression> pair() {
    return List.of(scored(PairedColumn.REFERENCE_FRAME), scored(PairedColumn.DISTORTED_FRAME));
  }

  private Expression scored(PairedColumn frame) {
    return FrameCall.of(
        asScored,
        List.of(
            scanned(frame.columnName()),
            scanned(PairedColumn.REFERENCE_FRAME.columnName()),
            scanned(PairedColumn.DISTORTED_FRAME.columnName())));
  }

  private Expression scanned(String name) {
    return Objects.requireNonNull(scanned.get(name), name);
  }

  private static Expression field(Expression struct, ScoreColumn column) {
    int ordinal = ((StructType) struct.dataType()).fieldIndex(column.columnName());
    return new GetStructField(struct, ordinal, Option.apply(column.columnName()));
  }
}
