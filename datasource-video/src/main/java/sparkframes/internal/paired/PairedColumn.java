package sparkframes.internal.paired;

import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import sparkframes.internal.columnar.FrameSchema;

/** The columns of the paired scan. Its frames are as they were decoded, not yet as scored. */
public enum PairedColumn {
  REFERENCE("reference", DataTypes.StringType, 0),
  DISTORTED("distorted", DataTypes.StringType, 0),
  FRAME_INDEX("frame_index", DataTypes.LongType, 0),
  TIME("time_s", DataTypes.DoubleType, 0),
  ERROR("error", DataTypes.StringType, 0),
  DISTORTED_FRAME_INDEX("distorted_frame_index", DataTypes.LongType, 0),
  DISTORTED_FRAME("_distorted", FrameSchema.TYPE, 0),
  REFERENCE_FRAME("_reference", FrameSchema.TYPE, 0),
  PREVIOUS("_previous", FrameSchema.TYPE, -1),
  PREVIOUS_2("_previous2", FrameSchema.TYPE, -2),
  PREVIOUS_3("_previous3", FrameSchema.TYPE, -3),
  PREVIOUS_4("_previous4", FrameSchema.TYPE, -4),
  NEXT("_next", FrameSchema.TYPE, 1),
  NEXT_2("_next2", FrameSchema.TYPE, 2);

  private final String columnName;

  @SuppressWarnings("ImmutableEnumChecker")
  private final DataType type;

  private final int distance;

  PairedColumn(String columnName, DataType type, int distance) {
    this.columnName = columnName;
    this.type = type;
    this.distance = distance;
  }

  public static Optional<PairedColumn> named(String name) {
    return Arrays.stream(values()).filter(column -> column.columnName.equals(name)).findFirst();
  }

  public String columnName() {
    return columnName;
  }

  public StructField field() {
    return DataTypes.createStructField(columnName, type, true);
  }

  /** For a neighbour of the reference frame, how many frames later it is; else 0. */
  public int distance() {
    return distance;
  }

  boolean isFrame() {
    return type == FrameSchema.TYPE;
  }
}
