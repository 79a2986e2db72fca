package sparkframes.internal.demux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import sparkframes.internal.io.RangedInput;

/** The size that a file gives for itself. FFmpeg takes an early end for a normal one. */
public final class DeclaredSize {
  private static final int HEAD_BYTES = 256;
  private static final int RIFF = 0x52494646;
  private static final int EBML = 0x1A45DFA3;
  private static final int SEGMENT = 0x18538067;

  private DeclaredSize() {}

  /** In bytes, for AVI and Matroska; 0 for other files and those written as a live stream. */
  public static long of(RangedInput input) {
    ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
    if (!input.readFully(0, head)) {
      return 0;
    }
    int magic = head.flip().getInt();
    if (magic == RIFF) {
      int size = head.order(ByteOrder.LITTLE_ENDIAN).getInt();
      return size == -1 ? 0 : Integer.toUnsignedLong(size);
    }
    long headerBytes = magic == EBML ? elementSize(head) : -1;
    if (headerBytes < 0 || headerBytes > head.remaining() - 12) {
      return 0;
    }
    if (head.position(head.position() + (int) headerBytes).getInt() != SEGMENT) {
      return 0;
    }
    long segmentBytes = elementSize(head);
    return segmentBytes < 0 ? 0 : head.position() + segmentBytes;
  }

  /** An EBML number, whose leading zeros give its length; -1 for "unknown", which is all ones. */
  private static long elementSize(ByteBuffer bytes) {
    long word = bytes.getLong(bytes.position());
    int length = Long.numberOfLeadingZeros(word) + 1;
    if (length > Long.BYTES) {
      return -1;
    }
    bytes.position(bytes.position() + length);
    long allOnes = (1L << 7 * length) - 1;
    long value = word >>> 8 * (Long.BYTES - length) & allOnes;
    return value == allOnes ? -1 : value;
  }
}
