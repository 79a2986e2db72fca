package sparkframes.internal.plan;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanExecBase;
import org.apache.spark.sql.types.Metadata;
import scala.Option;
import scala.collection.immutable.Seq;
import sparkframes.internal.operator.CallSites;
import sparkframes.internal.sql.Seqs;

/** Small tools for rewriting Spark's trees. */
final class Plans {
  private Plans() {}

  /**
   * A copy of a node with one constructor argument changed. It goes by name, because the nodes'
   * constructors gain arguments from one Spark release to the next.
   */
  static <T extends TreeNode<T>> T with(T node, String argument, Object value) {
    Object[] arguments = new Object[node.productArity()];
    Arrays.setAll(arguments, node::productElement);
    arguments[node.productElementNames().indexOf(argument)] = value;
    return node.makeCopy(arguments);
  }

  static List<Expression> conjuncts(Expression condition) {
    if (condition instanceof And and) {
      return Stream.concat(conjuncts(and.left()).stream(), conjuncts(and.right()).stream())
          .toList();
    }
    return List.of(condition);
  }

  static Option<Expression> allOf(List<Expression> conjuncts) {
    return Option.apply(conjuncts.stream().reduce(And::new).orElse(null));
  }

  static Seq<NamedExpression> named(Seq<Attribute> columns) {
    return Seqs.seq(Seqs.list(columns));
  }

  static Alias alias(Expression value, String name, ExprId id, Option<Metadata> metadata) {
    return new Alias(value, name, id, Seqs.seq(List.of()), metadata, Seqs.seq(List.of()));
  }

  static boolean hasReachableCall(QueryPlan<?> node) {
    return node.expressions().exists(CallSites::hasReachableCall);
  }

  /** Whether the node is one of our operators, or a scan of one of our sources. */
  static boolean isOurs(SparkPlan node) {
    return isOurClass(node instanceof DataSourceV2ScanExecBase scan ? scan.scan() : node);
  }

  static boolean isOurClass(Object object) {
    return object.getClass().getName().startsWith("sparkframes.");
  }
}
