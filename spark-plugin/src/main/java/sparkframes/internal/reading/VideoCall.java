package sparkframes.internal.reading;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.io.UserPaths;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.scan.files.HadoopConf;
import sparkframes.internal.scan.options.OptionValues;
import sparkframes.internal.scan.options.ScanOptions;
import sparkframes.internal.scan.read.VideoPart;
import sparkframes.internal.sql.AnalysisErrors;
import sparkframes.internal.table.TableArguments;

/**
 * How to read the arguments of a function that takes one video for each row: a path or bytes, and
 * then options as text.
 *
 * @param optionNames one for each argument after the first
 */
record VideoCall(String function, List<String> optionNames, HadoopConf hadoop)
    implements Serializable {

  /** A call, with the expressions for its arguments. */
  record Bound(VideoCall call, List<Expression> arguments) {}

  private static final String NAME_OF_BYTES = "The video given as bytes";

  /**
   * Checks the names of all options and the values of the constant ones.
   *
   * @param check throws for wrong options
   */
  static Bound bind(
      SparkSession spark,
      TableArguments given,
      String sourceName,
      List<String> knownOptions,
      Consumer<OptionValues> check) {
    List<String> names = new ArrayList<>();
    List<Expression> arguments = new ArrayList<>(List.of(source(given, sourceName)));
    Map<String, @Nullable String> constants = new HashMap<>();
    Option<String> zone = Option.apply(SQLConf.get().sessionLocalTimeZone());
    given
        .byName()
        .forEach(
            (name, argument) -> {
              if (!name.equals(sourceName)) {
                Expression text = new Cast(argument, DataTypes.StringType, zone);
                constants.put(name, text.foldable() ? textOf(text.eval(null)) : null);
                // Hadoop settings may be credentials, and stay out of the plan's text.
                if (!name.contains(".")) {
                  names.add(name);
                  arguments.add(text);
                }
              }
            });
    OptionValues options = new OptionValues(given.function(), constants, knownOptions);
    check.accept(options);
    HadoopConf hadoop = HadoopConf.broadcast(spark, options.hadoopSettings());
    return new Bound(new VideoCall(given.function(), List.copyOf(names), hadoop), arguments);
  }

  /** Whether the argument is a constant path or array of paths, which may be folders and globs. */
  static boolean namesFiles(TableArguments arguments, String name) {
    Expression source = arguments.require(name);
    return source.foldable()
        && !(source.dataType() instanceof BinaryType)
        && source.eval(null) != null;
  }

  OptionValues options(List<@Nullable Object> arguments, List<String> knownOptions) {
    Map<String, @Nullable String> given = new HashMap<>();
    for (int position = 0; position < optionNames.size(); position++) {
      given.put(optionNames.get(position), textOf(arguments.get(position + 1)));
    }
    return new OptionValues(function, given, knownOptions);
  }

  /** Empty for a null. */
  Optional<VideoPart> part(@Nullable Object source, ScanOptions options, InternalRow carried) {
    if (source == null) {
      return Optional.empty();
    }
    String path = source instanceof byte[] ? null : source.toString();
    Supplier<VideoSource> open =
        path == null ? () -> VideoSource.bytes((byte[]) source, NAME_OF_BYTES) : () -> open(path);
    return Optional.of(new VideoPart(path, open, options, VideoPart.Span.WHOLE, carried));
  }

  private VideoSource open(String path) {
    try {
      return VideoSource.file(UserPaths.parse(path), hadoop.get());
    } catch (IllegalArgumentException e) {
      throw new FramesException(
          ErrorCode.UNREADABLE_FILE, "Cannot read '%s': %s.".formatted(path, e.getMessage()), e);
    }
  }

  private static Expression source(TableArguments given, String name) {
    Expression source = given.require(name);
    DataType type = source.dataType();
    if (!(type instanceof StringType || type instanceof BinaryType || type instanceof NullType)) {
      throw AnalysisErrors.invalid(
          given.function(),
          "%s must be a path or a video's bytes, not %s".formatted(name, type.simpleString()));
    }
    return source;
  }

  private static @Nullable String textOf(@Nullable Object value) {
    return value == null ? null : value.toString();
  }
}
