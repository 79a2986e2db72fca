package sparkframes.internal.ops.samples;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.ops.pixel.SampleType;

/** Moves the rows of one plane of a host frame to and from arrays, where loops run fastest. */
public final class PlaneRows {
  private final ByteBuffer pixels;
  private final SampleType type;
  private final int length;
  private final int height;
  private final byte[] bytes;
  private final short[] shorts;
  private final float[] floats;
  private final int[] levels;
  private final int maxSample;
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
    bytes = new byte[type == SampleType.BYTE ? length : 0];
    shorts = new short[type == SampleType.SHORT ? length : 0];
    floats = new float[type == SampleType.FLOAT ? length : 0];
    levels = new int[type == SampleType.FLOAT ? 0 : length];
    maxSample = format.pixelFormat().maxSample();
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
    if (type == SampleType.BYTE) {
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

  /** Reads a row of any plane. */
  public void read(int y, double[] row, int offset) {
    if (type != SampleType.FLOAT) {
      read(y, levels, 0);
      for (int i = 0; i < levels.length; i++) {
        row[offset + i] = levels[i];
      }
      return;
    }
    floatPixels.get(y * length, floats);
    for (int i = 0; i < floats.length; i++) {
      row[offset + i] = floats[i];
    }
  }

  /** Writes a row of an integer plane, from values that are in its range. */
  public void write(int y, int[] row) {
    if (type == SampleType.BYTE) {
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

  /** Writes a row of any plane. Integers are rounded half to even, and saturate. */
  public void write(int y, double[] row) {
    if (type != SampleType.FLOAT) {
      for (int i = 0; i < levels.length; i++) {
        levels[i] = Math.max(0, Math.min(maxSample, (int) Math.rint(row[i])));
      }
      write(y, levels);
      return;
    }
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) row[i];
    }
    floatPixels.put(y * length, floats);
  }
}
