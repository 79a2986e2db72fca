package sparkframes.internal.columnar;

import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.ColorTags;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.memory.Buffer;

/** Moves frames to and from Spark's rows. */
public final class FrameRows {
  private FrameRows() {}

  /** A row on the Java heap with a copy of the pixels of a host frame. */
  public static InternalRow toRow(Frame frame) {
    byte[] data = new byte[frame.format().sizeBytes()];
    frame.pixels().bytes().get(data);
    InternalRow row = withoutData(frame.format());
    row.update(FrameSchema.DATA, data);
    return row;
  }

  /** A row whose {@code data} is null, for readers of the other fields. */
  public static InternalRow withoutData(FrameFormat format) {
    Object[] fields = new Object[FrameSchema.FIELD_COUNT];
    for (int field = 0; field < FrameSchema.DATA; field++) {
      fields[field] = FrameSchema.describe(format, field);
    }
    return new GenericInternalRow(fields);
  }

  /**
   * A checked copy of a frame struct, which the caller closes. A null colour tag is unknown.
   *
   * @param allocate gives host memory, such as {@link Workspace#allocateHost}
   */
  public static Frame fromRow(InternalRow struct, IntFunction<Buffer> allocate) {
    FrameFormat format = formatOf(struct);
    // As a string, the bytes of an UnsafeRow are a view; as a binary they would be copied twice.
    UTF8String data =
        struct instanceof UnsafeRow
            ? struct.getUTF8String(FrameSchema.DATA)
            : UTF8String.fromBytes(struct.getBinary(FrameSchema.DATA));
    if (data.numBytes() != format.sizeBytes()) {
      throw new FramesException(
          ErrorCode.INVALID_FRAME,
          "A %s frame needs %d bytes of data, but has %d."
              .formatted(format, format.sizeBytes(), data.numBytes()));
    }
    Buffer pixels = allocate.apply(data.numBytes());
    data.writeToMemory(null, pixels.address());
    return new Frame(format, pixels);
  }

  /** The frame in a row of any vector, which the caller closes. A FrameVector's is not copied. */
  public static @Nullable Frame fromVector(
      ColumnVector vector, int row, IntFunction<Buffer> allocate) {
    if (vector instanceof FrameVector frames) {
      Frame frame = frames.frameAt(row);
      return frame == null ? null : frame.share();
    }
    return vector.isNullAt(row) ? null : fromRow(vector.getStruct(row), allocate);
  }

  private static FrameFormat formatOf(InternalRow struct) {
    for (int field :
        new int[] {FrameSchema.WIDTH, FrameSchema.HEIGHT, FrameSchema.PIX_FMT, FrameSchema.DATA}) {
      if (struct.isNullAt(field)) {
        throw new FramesException(
            ErrorCode.INVALID_FRAME,
            "A frame's %s cannot be null.".formatted(FrameSchema.TYPE.fieldNames()[field]));
      }
    }
    return new FrameFormat(
        struct.getInt(FrameSchema.WIDTH),
        struct.getInt(FrameSchema.HEIGHT),
        PixelFormat.of(struct.getString(FrameSchema.PIX_FMT)),
        new ColorTags(
            tag(struct, FrameSchema.COLOR_SPACE),
            tag(struct, FrameSchema.COLOR_RANGE),
            tag(struct, FrameSchema.COLOR_TRANSFER),
            tag(struct, FrameSchema.COLOR_PRIMARIES)));
  }

  private static String tag(InternalRow struct, int field) {
    return struct.isNullAt(field) ? ColorTags.UNKNOWN : struct.getString(field);
  }
}
