package sparkframes.internal.ops.convolve;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import sparkframes.internal.gpu.Grid;

/** Lays weights out as each algorithm's kernel reads them. */
final class WeightTables {
  private WeightTables() {}

  static ByteBuffer columns(Weights weights) {
    ByteBuffer table = allocate(weights.width() * weights.height());
    for (int x = 0; x < weights.width(); x++) {
      put(table, weights.columnAt(x), weights.sum());
    }
    return table.flip();
  }

  static ByteBuffer factors(Weights weights) {
    ByteBuffer table = allocate(weights.width() + weights.height());
    put(table, weights.column(), weights.sum());
    put(table, weights.row(), weights.sum());
    return table.flip();
  }

  static ByteBuffer packedColumns(Weights weights) {
    ByteBuffer table = allocate(1 + weights.width() * pairCount(weights));
    putOffset(table, weights.values());
    for (int x = 0; x < weights.width(); x++) {
      putPairs(table, weights.columnAt(x));
    }
    return table.flip();
  }

  static ByteBuffer packedFactors(Weights weights) {
    ByteBuffer table = allocate(1 + pairCount(weights) + weights.width());
    putOffset(table, weights.column());
    putPairs(table, weights.column());
    put(table, weights.row(), Weights.Sum.I32);
    return table.flip();
  }

  /** A table as a kernel's parameter, padded to whole longs. */
  static long[] byValue(ByteBuffer table) {
    long[] words = new long[Grid.blocks(table.limit(), Long.BYTES)];
    table.clear().asLongBuffer().get(words);
    return words;
  }

  /** How many pairs of taps cover a column, whether it starts on an even row or an odd one. */
  static int pairCount(Weights weights) {
    return weights.height() / 2 + 1;
  }

  private static ByteBuffer allocate(int longs) {
    return ByteBuffer.allocate(longs * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void put(ByteBuffer table, double[] values, Weights.Sum sum) {
    for (double value : values) {
      switch (sum) {
        case I32 -> table.putInt((int) value);
        case I64 -> table.putLong((long) value);
        case F64 -> table.putDouble(value);
      }
    }
  }

  private static void putOffset(ByteBuffer table, double[] values) {
    table.putLong(128 * (long) Arrays.stream(values).sum());
  }

  private static void putPairs(ByteBuffer table, double[] column) {
    for (int first = 0; first <= column.length; first += 2) {
      for (int tap : new int[] {first, first + 1, first - 1, first}) {
        table.putShort(tap >= 0 && tap < column.length ? (short) column[tap] : 0);
      }
    }
  }
}
