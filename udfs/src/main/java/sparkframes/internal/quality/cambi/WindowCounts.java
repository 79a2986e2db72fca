package sparkframes.internal.quality.cambi;

import java.util.Arrays;

/**
 * For each column, how many pixels of each level its window holds, as the windows move down a
 * picture. Four 16-bit counts share a long, so that a pixel joins all its windows in a few adds.
 */
final class WindowCounts {
  /** The level of a pixel that is not counted. */
  static final int NONE = -1;

  private static final int LANES = 4;

  private final int reach;
  private final int wordsPerLevel;
  private final long[] words;

  /** For each lane that a span can start in, the words that add one to the span. */
  private final long[][] spans = new long[LANES][];

  WindowCounts(int levels, int width, int reach) {
    this.reach = reach;
    wordsPerLevel = (width + 2 * reach) / LANES + 1;
    words = new long[levels * wordsPerLevel];
    for (int first = 0; first < LANES; first++) {
      int last = first + 2 * reach;
      spans[first] = new long[last / LANES + 1];
      for (int lane = first; lane <= last; lane++) {
        spans[first][lane / LANES] |= 1L << (Short.SIZE * (lane % LANES));
      }
    }
  }

  void clear() {
    Arrays.fill(words, 0);
  }

  /** Swaps one row of the windows for another. */
  void replace(int[] leaving, int[] entering) {
    for (int x = 0; x < entering.length; x++) {
      if (leaving[x] != entering[x]) {
        add(leaving[x], x, -1);
        add(entering[x], x, 1);
      }
    }
  }

  int count(int level, int x) {
    int lane = x + reach;
    return (char) (words[level * wordsPerLevel + (lane >> 2)] >>> (Short.SIZE * (lane & 3)));
  }

  private void add(int level, int x, int amount) {
    if (level != NONE) {
      long[] span = spans[x & 3];
      int start = level * wordsPerLevel + (x >> 2);
      for (int word = 0; word < span.length; word++) {
        words[start + word] += amount * span[word];
      }
    }
  }
}
