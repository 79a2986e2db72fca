package sparkframes.internal.plan;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import sparkframes.internal.operator.CallSites;
import sparkframes.internal.operator.FrameProjectExec;
import sparkframes.internal.sql.FrameCall;

/** Notes on each call that was left outside the columnar operator why it was, for EXPLAIN. */
final class ExplainRowByRow {
  private ExplainRowByRow() {}

  static SparkPlan apply(SparkPlan plan) {
    SparkPlan node = plan.mapChildren(ExplainRowByRow::apply);
    // Scans and final aggregates name expressions that they do not evaluate.
    if (node.children().isEmpty()
        || (node instanceof BaseAggregateExec aggregate && onlyMerges(aggregate))
        || !node.expressions().exists(FrameCall::occursIn)) {
      return node;
    }
    return node.mapExpressions(expression -> note(expression, reasonFor(node)));
  }

  private static boolean onlyMerges(BaseAggregateExec aggregate) {
    return aggregate.requiredChildDistributionExpressions().isDefined()
        && !aggregate.resultExpressions().exists(result -> FrameCall.occursIn((Expression) result));
  }

  private static Optional<String> reasonFor(SparkPlan node) {
    if (node instanceof FrameProjectExec) {
      return Optional.empty();
    }
    return Optional.of(
        node instanceof BaseJoinExec
            ? "the join's condition needs a row of each side for it"
            : "it cannot be moved out of " + node.nodeName());
  }

  private static Expression note(Expression expression, Optional<String> reason) {
    if (expression instanceof FrameCall call && reason.isPresent()) {
      return call.rowByRowBecause(reason.get());
    }
    Optional<String> inside = CallSites.whyHidden(expression).or(() -> reason);
    return expression.mapChildren(child -> note(child, inside));
  }
}
