package sparkframes.internal.quality;

import java.nio.ByteBuffer;
import java.nio.ShortBuffer;
import sparkframes.internal.frame.Frame;

/** Reads the rows of one plane of a host frame, at any integer depth. */
public final class PlaneRows {
  private final ByteBuffer bytes;
  private final ShortBuffer words;
  private final boolean isWide;
  private final int offset;
  private final int width;
  private final byte[] narrowRow;
  private final short[] wideRow;

  public PlaneRows(Frame frame, int plane) {
    bytes = frame.pixels().bytes();
    words = bytes.asShortBuffer();
    isWide = frame.format().pixelFormat().bytesPerSample() == 2;
    offset = frame.format().planeOffset(plane) / (isWide ? 2 : 1);
    width = frame.format().planeWidth(plane);
    narrowRow = new byte[isWide ? 0 : width];
    wideRow = new short[isWide ? width : 0];
  }

  public int width() {
    return width;
  }

  /** Fills the first {@link #width()} samples. */
  public void read(int y, int[] samples) {
    if (isWide) {
      short[] row = wideRow;
      words.get(offset + y * width, row);
      for (int x = 0; x < row.length; x++) {
        samples[x] = row[x] & 0xffff;
      }
    } else {
      byte[] row = narrowRow;
      bytes.get(offset + y * width, row);
      for (int x = 0; x < row.length; x++) {
        samples[x] = row[x] & 0xff;
      }
    }
  }
}
