package sparkframes.internal.ops.pixel;

import java.util.stream.IntStream;

/** Builds a struct of 32-bit fields, to be passed to a kernel by value. */
public final class Words {
  private final IntStream.Builder words = IntStream.builder();

  public Words add(int... values) {
    for (int value : values) {
      words.add(value);
    }
    return this;
  }

  public Words addFloats(float... values) {
    for (float value : values) {
      words.add(Float.floatToRawIntBits(value));
    }
    return this;
  }

  public Words addZeros(int count) {
    return add(new int[count]);
  }

  public int[] toArray() {
    return words.build().toArray();
  }
}
