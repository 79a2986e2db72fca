package sparkframes.internal.scan.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.jdk.javaapi.CollectionConverters;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;

/**
 * Conditions of a query that can be answered before decoding, which the reader applies exactly.
 * They are bound to a row of the {@link VideoColumn#INDEXED} columns and then the carried ones.
 */
public record RowFilter(List<Expression> conditions) implements Serializable {
  public static final RowFilter NONE = new RowFilter(List.of());

  private static final int INDEXED_COUNT = VideoColumn.INDEXED.size();

  /** Empty if the condition needs a column that only decoding gives, or only Spark can run it. */
  public static Optional<Expression> bind(
      Expression condition, Function<Attribute, Optional<? extends OutputColumn>> columns) {
    if (condition instanceof Attribute attribute) {
      return columns.apply(attribute).flatMap(RowFilter::reference);
    }
    if (!condition.deterministic()
        || condition instanceof Unevaluable
        || condition instanceof UserDefinedExpression
        || condition instanceof PlanExpression) {
      return Optional.empty();
    }
    List<Expression> children = new ArrayList<>();
    for (Expression child : CollectionConverters.asJava(condition.children())) {
      Optional<Expression> bound = bind(child, columns);
      if (bound.isEmpty()) {
        return bound;
      }
      children.add(bound.get());
    }
    return Optional.of(condition.withNewChildren(CollectionConverters.asScala(children).toSeq()));
  }

  /** Whether a bound condition has one answer for all rows of a file. */
  public static boolean isAboutWholeFiles(Expression bound) {
    if (bound instanceof BoundReference column) {
      return column.ordinal() == VideoColumn.PATH.ordinal() || column.ordinal() >= INDEXED_COUNT;
    }
    return bound.children().forall(RowFilter::isAboutWholeFiles);
  }

  /** A condition as EXPLAIN shows it, the same for equal plans. */
  public static String describe(Expression condition) {
    return condition
        .transformUp(
            PartialFunction.fromFunction(
                part -> part instanceof Attribute column ? new PrettyAttribute(column) : part))
        .toString();
  }

  public RowFilter and(Expression bound) {
    return new RowFilter(Stream.concat(conditions.stream(), Stream.of(bound)).toList());
  }

  public Matcher newMatcher() {
    return new Matcher(conditions.stream().reduce(And::new).map(Predicate::create).orElse(null));
  }

  private static Optional<Expression> reference(OutputColumn column) {
    int ordinal =
        column instanceof OutputColumn.Carried carried
            ? INDEXED_COUNT + carried.ordinal()
            : VideoColumn.INDEXED.indexOf(column);
    return ordinal < 0
        ? Optional.empty()
        : Optional.of(new BoundReference(ordinal, column.type(), /* nullable= */ true));
  }

  /** Evaluates a filter, on one thread. */
  public static final class Matcher {
    private final @Nullable BasePredicate predicate;

    private Matcher(@Nullable BasePredicate predicate) {
      this.predicate = predicate;
      if (predicate != null) {
        predicate.initialize(0);
      }
    }

    /** Whether it keeps a row that has no frame, as an error row has none. */
    public boolean acceptsFile(@Nullable String path, InternalRow carried) {
      return predicate == null || predicate.eval(new JoinedRow(rowOf(path), carried));
    }

    FrameSelection select(VideoPart part, VideoIndex index, FrameSelection candidates) {
      if (predicate == null) {
        return candidates;
      }
      InternalRow indexed = rowOf(part.path());
      InternalRow row = new JoinedRow(indexed, part.carried());
      return candidates.filter(
          frame -> {
            OptionalLong pts = index.pts(frame);
            indexed.update(VideoColumn.FRAME_INDEX.ordinal(), (long) frame);
            indexed.update(VideoColumn.TIME_S.ordinal(), index.timeSeconds(frame));
            indexed.update(VideoColumn.PTS.ordinal(), pts.isPresent() ? pts.getAsLong() : null);
            indexed.update(VideoColumn.IS_KEY.ordinal(), index.isKey(frame));
            return predicate.eval(row);
          });
    }

    private static InternalRow rowOf(@Nullable String path) {
      InternalRow row = new GenericInternalRow(INDEXED_COUNT);
      row.update(VideoColumn.PATH.ordinal(), UTF8String.fromString(path));
      return row;
    }
  }
}
