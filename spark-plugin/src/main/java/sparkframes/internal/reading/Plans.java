package sparkframes.internal.reading;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;
import sparkframes.internal.scan.read.VideoColumn;
import sparkframes.internal.sql.Seqs;

/** Small steps in building plans from Java. */
final class Plans {
  private Plans() {}

  static List<Attribute> attributesOf(StructType schema) {
    return Seqs.list(DataTypeUtils.toAttributes(schema));
  }

  static Optional<Attribute> named(List<? extends Attribute> columns, VideoColumn wanted) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(wanted.columnName()))
        .map(Attribute.class::cast)
        .findFirst();
  }

  /** The columns of a node's output that do not come from its child. */
  static AttributeSet produced(Seq<Attribute> output, AttributeSet ofChild) {
    return AttributeSet.apply(
        Seqs.<Expression>seq(
            Seqs.list(output).stream().filter(column -> !ofChild.contains(column)).toList()));
  }

  /** A projection whose hidden columns can be named above it, but are not in {@code *}. */
  static Project hiding(List<Attribute> visible, List<Attribute> hidden, LogicalPlan child) {
    Project project = new Project(Seqs.seq(visible), child);
    project.setTagValue(Project.hiddenOutputTag(), Seqs.seq(hidden));
    return project;
  }

  /** A generator's columns, but with the child's {@code path}, so that a filter on it goes down. */
  static Project withPathOfChild(Generate generate) {
    List<Attribute> columns = Seqs.list(generate.generatorOutput());
    columns.set(0, generate.child().output().head());
    return new Project(Seqs.seq(columns), generate);
  }

  /** A copy with one constructor argument replaced: constructors differ between Spark releases. */
  static <T extends TreeNode<T>> T replacing(T node, Object argument, Object replacement) {
    Object[] arguments = new Object[node.productArity()];
    Arrays.setAll(
        arguments,
        at -> node.productElement(at) == argument ? replacement : node.productElement(at));
    return node.makeCopy(arguments);
  }

  /** The expression under the name and identity of an existing column. */
  static Alias as(Expression value, Attribute column) {
    return new Alias(
        value,
        column.name(),
        column.exprId(),
        column.qualifier(),
        Option.apply(column.metadata()),
        Seqs.seq(List.of()));
  }
}
