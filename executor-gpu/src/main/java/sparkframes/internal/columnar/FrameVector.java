package sparkframes.internal.columnar;

import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Workspace;

/**
 * A column that owns frames in host or device memory. Sizes and tags are served without touching
 * pixels; the first read of {@code data} brings the whole column to the host, with one wait.
 * Closing twice is harmless, and reading after a close throws.
 */
public final class FrameVector extends TypedVector implements Resource {
  private final Workspace workspace;
  private final @Nullable Frame[] frames;
  private final ColumnVector[] fields = new ColumnVector[FrameSchema.FIELD_COUNT];
  private @Nullable ArrowPixels pixels;
  private volatile boolean closed;

  /** Takes over the frames. A null frame is a null row. */
  public FrameVector(Workspace workspace, @Nullable Frame[] frames) {
    super(FrameSchema.TYPE);
    this.workspace = workspace;
    this.frames = frames.clone();
    Arrays.setAll(fields, FieldView::new);
  }

  /** The frame of a row, borrowed: {@link Frame#share()} it to keep it past this vector. */
  public @Nullable Frame frameAt(int row) {
    if (closed) {
      throw new FramesException(ErrorCode.INTERNAL, "A batch was read after it was closed.");
    }
    return frames[row];
  }

  @Override
  public boolean isNullAt(int row) {
    return frameAt(row) == null;
  }

  @Override
  public int numNulls() {
    return (int) Arrays.stream(frames).filter(Objects::isNull).count();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return fields[ordinal];
  }

  @Override
  public synchronized void close() {
    closed = true;
    try (Scope scope = new Scope()) {
      Arrays.stream(frames).filter(Objects::nonNull).forEach(scope::own);
      if (pixels != null) {
        scope.own(pixels);
      }
    }
  }

  /** Locked against {@link #close()}, since a writer thread can outlive its task. */
  private synchronized byte[] dataAt(int row) {
    Objects.requireNonNull(frameAt(row), "the row is null");
    if (pixels == null) {
      pixels = ArrowPixels.of(workspace, Arrays.asList(frames));
    }
    return pixels.get(row);
  }

  /** One field of the struct. */
  private final class FieldView extends TypedVector {
    private final int field;

    FieldView(int field) {
      super(FrameSchema.TYPE.fields()[field].dataType());
      this.field = field;
    }

    @Override
    public boolean isNullAt(int row) {
      return FrameVector.this.isNullAt(row);
    }

    @Override
    public int numNulls() {
      return FrameVector.this.numNulls();
    }

    @Override
    public int getInt(int row) {
      return (Integer) describe(row);
    }

    @Override
    public UTF8String getUTF8String(int row) {
      return (UTF8String) describe(row);
    }

    @Override
    public byte[] getBinary(int row) {
      return dataAt(row);
    }

    @Override
    public void close() {}

    private Object describe(int row) {
      return FrameSchema.describe(Objects.requireNonNull(frameAt(row)).format(), field);
    }
  }
}
