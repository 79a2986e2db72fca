package sparkframes.internal.scan.read;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import sparkframes.internal.columnar.FrameSchema;

/** The columns that a video gives. */
public enum VideoColumn implements OutputColumn {
  PATH(DataTypes.StringType),
  FRAME_INDEX(DataTypes.LongType),
  TIME_S(DataTypes.DoubleType),
  PTS(DataTypes.LongType),
  IS_KEY(DataTypes.BooleanType),
  FRAME(FrameSchema.TYPE),
  ERROR(DataTypes.StringType),
  PREVIOUS_FRAME(FrameSchema.TYPE),
  /** Computed above the read, by a rule of the plugin. */
  SCENE_SCORE(DataTypes.DoubleType),
  FRAME_DURATION_S(DataTypes.DoubleType);

  /** Those of {@code SELECT *}. */
  public static final List<VideoColumn> VISIBLE = List.copyOf(EnumSet.range(PATH, ERROR));

  /** Those that exist when asked for by name. */
  public static final List<VideoColumn> HIDDEN =
      List.copyOf(EnumSet.range(PREVIOUS_FRAME, FRAME_DURATION_S));

  /** Those known before decoding. */
  public static final List<VideoColumn> INDEXED = List.copyOf(EnumSet.range(PATH, IS_KEY));

  private final DataType type;

  VideoColumn(DataType type) {
    this.type = type;
  }

  public static Optional<VideoColumn> named(String name) {
    return Arrays.stream(values()).filter(column -> column.name().equalsIgnoreCase(name)).findAny();
  }

  public static StructType schemaOf(List<VideoColumn> columns) {
    return new StructType(columns.stream().map(VideoColumn::field).toArray(StructField[]::new));
  }

  public String columnName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public StructField field() {
    return DataTypes.createStructField(columnName(), type, /* nullable= */ true);
  }

  @Override
  public DataType type() {
    return type;
  }
}
