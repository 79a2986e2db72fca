package sparkframes.internal.plan;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import sparkframes.internal.sql.FrameCall;
import sparkframes.internal.startup.Preloading;

/**
 * Starts {@link Preloading}, and changes no plan. During analysis would be too early, since a
 * program may change its settings between building a query and running it.
 */
public final class PreloadForFrameCalls extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Preloading.noteQuery(() -> plan.exists(node -> node.expressions().exists(FrameCall::occursIn)));
    return plan;
  }
}
