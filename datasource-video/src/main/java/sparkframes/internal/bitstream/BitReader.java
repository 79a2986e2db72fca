package sparkframes.internal.bitstream;

import java.nio.ByteBuffer;

/** Reads bits, highest first. Past the end it gives zeros. */
final class BitReader {
  private final ByteBuffer bytes;
  private long position;

  BitReader(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  boolean flag() {
    long at = position++;
    return at >> 3 < bytes.limit() && (bytes.get((int) (at >> 3)) & (0x80 >> (at & 7))) != 0;
  }

  int bits(int count) {
    int value = 0;
    for (int bit = 0; bit < count; bit++) {
      value = value << 1 | (flag() ? 1 : 0);
    }
    return value;
  }

  BitReader skip(int count) {
    position += count;
    return this;
  }

  BitReader skipGolombs(int count) {
    for (int number = 0; number < count; number++) {
      golomb();
    }
    return this;
  }

  /** An unsigned Exp-Golomb number. */
  int golomb() {
    int zeros = 0;
    while (zeros < 30 && !flag()) {
      zeros++;
    }
    return (1 << zeros) - 1 + bits(zeros);
  }
}
