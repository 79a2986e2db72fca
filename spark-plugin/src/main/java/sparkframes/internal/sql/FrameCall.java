package sparkframes.internal.sql;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import sparkframes.internal.catalyst.CaseClass;
import sparkframes.internal.catalyst.Seqs;
import sparkframes.internal.columnar.ValueSchema;
import sparkframes.internal.conf.SessionConf;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Node;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;

/**
 * A call of a {@link FrameFunction} as a Catalyst expression, with one child for each parameter.
 * The planner moves it into the columnar operator; where it cannot, the call evaluates itself.
 */
public final class FrameCall extends Expression implements CodegenFallback, CaseClass {
  private static final long serialVersionUID = 1L;

  private final FrameFunction function;
  private final Seq<Expression> children;
  private final String rowByRowReason;
  private final int hash;
  private transient @Nullable RowByRow rowByRow;

  /** Spark finds this by reflection to copy the expression. Use {@link #of}. */
  public FrameCall(FrameFunction function, Seq<Expression> children, String rowByRowReason) {
    this.function = function;
    this.children = children;
    this.rowByRowReason = rowByRowReason;
    this.hash = Objects.hash(function.signature().name(), children);
  }

  /**
   * Analyses a call: places named arguments, fills in defaults, casts, and checks the constants.
   *
   * @param arguments resolved expressions, by position or as {@link NamedArgumentExpression}s
   */
  public static FrameCall of(FrameFunction function, List<Expression> arguments) {
    Signature signature = function.signature();
    List<String> names = signature.parameters().stream().map(Parameter::name).toList();
    List<@Nullable Expression> given = NamedArguments.inOrder(signature.name(), names, arguments);
    List<Expression> children = new ArrayList<>();
    List<@Nullable Object> constants = new ArrayList<>();
    for (int position = 0; position < names.size(); position++) {
      Expression child = analyse(signature, position, given.get(position));
      children.add(child);
      constants.add(
          isConstant(child) ? SqlValues.toArgument(child.eval(null), signature, position) : null);
    }
    FrameFunction prepared =
        function.prepare(new Arguments(signature, constants), SessionConf.current());
    return new FrameCall(prepared, Seqs.seq(children), "");
  }

  /** Whether an argument can be given to the function as a {@link Node.Constant}. */
  public static boolean isConstant(Expression argument) {
    return argument instanceof Literal literal
        && (literal.value() == null || !ValueSchema.isFrameOrTensor(literal.dataType()));
  }

  /** Whether there is a call anywhere in the expression. */
  public static boolean occursIn(Expression expression) {
    return expression.find(FrameCall.class::isInstance).isDefined();
  }

  private static Expression analyse(Signature signature, int position, @Nullable Expression given) {
    Parameter parameter = signature.parameters().get(position);
    if (given == null) {
      if (!parameter.isOptional()) {
        throw AnalysisErrors.invalid(
            signature.name(),
            "%s is missing from %s".formatted(parameter.name(), FunctionHelp.call(signature)));
      }
      // Cast as a given value is, so that Spark sees both calls as one.
      Object value = SqlValues.toCatalyst(parameter.defaultValue());
      return ArgumentCasts.cast(
          signature.name(), parameter, new Literal(value, SqlValues.typeOf(parameter.type())));
    }
    Expression argument = ArgumentCasts.cast(signature.name(), parameter, given);
    if (parameter.mustBeConstant() && !isConstant(argument)) {
      throw AnalysisErrors.invalid(
          signature.name(),
          "%s must be a constant, not %s".formatted(parameter.name(), given.sql()));
    }
    return argument;
  }

  public FrameFunction function() {
    return function;
  }

  /** The argument at a position where {@link #isConstant} holds. */
  public Node.Constant constantAt(int position) {
    Object value = children.apply(position).eval(null);
    return new Node.Constant(
        (Serializable) SqlValues.toArgument(value, function.signature(), position));
  }

  /** This call with a note for EXPLAIN on why it is not in the columnar operator. */
  public FrameCall rowByRowBecause(String reason) {
    return new FrameCall(function, children, reason);
  }

  @Override
  public Seq<Expression> children() {
    return children;
  }

  @Override
  public DataType dataType() {
    return SqlValues.typeOf(function.signature().result());
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return function.signature().name();
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    if (rowByRow == null) {
      rowByRow = new RowByRow(this);
    }
    return rowByRow.evaluate(input);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    return CodegenFallback.super.doGenCode(context, code);
  }

  @Override
  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> newChildren) {
    return new FrameCall(function, newChildren.toList(), rowByRowReason);
  }

  @Override
  public Expression canonicalized() {
    return rowByRowReason.isEmpty() ? super.canonicalized() : rowByRowBecause("").canonicalized();
  }

  @Override
  public String toString() {
    String note = rowByRowReason.isEmpty() ? "" : " [row by row: " + rowByRowReason + "]";
    return children.mkString(prettyName() + "(", ", ", ")") + note;
  }

  @Override
  public List<Object> parts() {
    return List.of(function, children, rowByRowReason);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return hasPartsOf(other);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
