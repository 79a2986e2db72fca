package sparkframes.internal.ops.samples;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;

/** Moves the rows of one plane of a host frame to and from arrays, where loops run fastest. */
public final class PlaneRows {
  private final ByteBuffer pixels;
  private final SampleType type;
  private final int length;
  private final int height;
  private final byte[] bytes;
  private final short[] shorts;
  private final float[] floats;
  private final ShortBuffer shortPixels;
  private final FloatBuffer floatPixels;

  public PlaneRows(Frame frame, int plane) {
    FrameFormat format = frame.format();
    type = SampleType.of(format.pixelFormat());
    length = format.planeWidth(plane) * format.pixelFormat().samplesPerPixel();
    height = format.planeHeight(plane);
    pixels =
        frame
            .pixels()
            .bytes()
            .slice(format.planeOffset(plane), format.rowBytes(plane) * height)
            .order(ByteOrder.LITTLE_ENDIAN);
    shortPixels = pixels.asShortBuffer();
    floatPixels = pixels.asFloatBuffer();
    bytes = new byte[type == SampleType.U8 ? length : 0];
    shorts = new short[type == SampleType.U16 ? length : 0];
    floats = new float[type == SampleType.F32 ? length : 0];
  }

  /** Samples in a row. */
  public int length() {
    return length;
  }

  public int height() {
    return height;
  }

  /** Reads a row of an integer plane. */
  public void read(int y, int[] row, int offset) {
    if (type == SampleType.U8) {
      pixels.get(y * length, bytes);
      for (int i = 0; i < bytes.length; i++) {
        row[offset + i] = bytes[i] & 0xff;
      }
    } else {
      shortPixels.get(y * length, shorts);
      for (int i = 0; i < shorts.length; i++) {
        row[offset + i] = shorts[i] & 0xffff;
      }
    }
  }

  /** Reads a row of a float plane. */
  public void read(int y, double[] row, int offset) {
    floatPixels.get(y * length, floats);
    for (int i = 0; i < floats.length; i++) {
      row[offset + i] = floats[i];
    }
  }

  /** Writes a row of an integer plane, from values that are in its range. */
  public void write(int y, int[] row) {
    if (type == SampleType.U8) {
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) row[i];
      }
      pixels.put(y * length, bytes);
    } else {
      for (int i = 0; i < shorts.length; i++) {
        shorts[i] = (short) row[i];
      }
      shortPixels.put(y * length, shorts);
    }
  }

  /** Writes a row of a float plane. */
  public void write(int y, double[] row) {
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) row[i];
    }
    floatPixels.put(y * length, floats);
  }
}
