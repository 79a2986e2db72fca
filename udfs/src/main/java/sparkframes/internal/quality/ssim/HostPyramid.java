package sparkframes.internal.quality.ssim;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.ops.samples.PlaneRows;

/** Builds the levels of one frame on the CPU, each as an array of rows. */
final class HostPyramid {
  private HostPyramid() {}

  static List<float[][]> build(Frame frame, Pyramid pyramid) {
    List<float[][]> levels = new ArrayList<>();
    levels.add(averageBoxes(frame, pyramid));
    for (int level = 1; level < pyramid.levels().size(); level++) {
      levels.add(halve(levels.get(level - 1), pyramid.levels().get(level)));
    }
    return levels;
  }

  private static float[][] averageBoxes(Frame frame, Pyramid pyramid) {
    Pyramid.Level level = pyramid.levels().get(0);
    int side = pyramid.boxSide();
    float weight = pyramid.boxWeight();
    PlaneRows luma = new PlaneRows(frame, 0);
    int[] samples = new int[luma.length()];
    int[] columns = new int[luma.length()];
    double[] sums = new double[level.width()];
    // A power of two rounds no product, so a column may be added up before it is weighed.
    int rowsAtOnce = Integer.bitCount(side) == 1 ? side : 1;
    float[][] rows = new float[level.height()][level.width()];
    for (int y = 0; y < level.height(); y++) {
      Arrays.fill(sums, 0);
      for (int line = 0; line < side; line += rowsAtOnce) {
        int top = y * side - side / 2 + line;
        luma.read(Pyramid.mirror(top, frame.format().height()), columns, 0);
        for (int below = 1; below < rowsAtOnce; below++) {
          luma.read(Pyramid.mirror(top + below, frame.format().height()), samples, 0);
          add(samples, columns);
        }
        addBoxes(columns, side, weight, sums);
      }
      float[] row = rows[y];
      for (int x = 0; x < row.length; x++) {
        row[x] = (float) sums[x];
      }
    }
    return rows;
  }

  private static void add(int[] samples, int[] columns) {
    for (int x = 0; x < columns.length; x++) {
      columns[x] += samples[x];
    }
  }

  private static void addBoxes(int[] columns, int side, float weight, double[] sums) {
    int firstInside = side == 1 ? 0 : 1;
    int endInside = Math.min(sums.length, (columns.length + side / 2) / side);
    for (int offset = -(side / 2); offset < side - side / 2; offset++) {
      for (int x = 0; x < firstInside; x++) {
        sums[x] += columns[Pyramid.mirror(offset, columns.length)] * weight;
      }
      for (int x = firstInside, at = x * side + offset; x < endInside; x++, at += side) {
        sums[x] += columns[at] * weight;
      }
      for (int x = endInside; x < sums.length; x++) {
        sums[x] += columns[Pyramid.mirror(x * side + offset, columns.length)] * weight;
      }
    }
  }

  private static float[][] halve(float[][] source, Pyramid.Level level) {
    int side = Pyramid.HALVING_SIDE;
    int reach = side / 2;
    // Each source row is dealt into its even and odd columns, which makes every tap a plain shift.
    int phaseLength = level.width() + reach;
    float[][] dealt = new float[side][2 * phaseLength];
    float[][] tapRows = new float[side * side][];
    int[] shifts = new int[side * side];
    Arrays.setAll(shifts, tap -> tap % side % 2 * phaseLength + tap % side / 2);

    float[][] rows = new float[level.height()][level.width()];
    int linesDealt = 0;
    for (int y = 0; y < rows.length; y++) {
      for (; linesDealt < 2 * y + side; linesDealt++) {
        float[] line = source[Pyramid.mirror(linesDealt - reach, source.length)];
        float[] phases = dealt[linesDealt % side];
        for (int x = 0; x < phaseLength; x++) {
          phases[x] = line[Pyramid.mirror(2 * x - reach, line.length)];
          phases[phaseLength + x] = line[Pyramid.mirror(2 * x + 1 - reach, line.length)];
        }
      }
      for (int tap = 0; tap < tapRows.length; tap++) {
        tapRows[tap] = dealt[(2 * y + tap / side) % side];
      }
      RowFilter.FASTEST.apply(tapRows, shifts, Pyramid.HALVING_TAPS, rows[y]);
    }
    return rows;
  }
}
