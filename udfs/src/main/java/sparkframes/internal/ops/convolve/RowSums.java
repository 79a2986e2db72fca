package sparkframes.internal.ops.convolve;

import java.util.Arrays;
import sparkframes.internal.ops.samples.PlaneRows;

/**
 * Arithmetic on rows, in each type of sum. Every loop uses one index for all its arrays, since the
 * JIT vectorizes no others.
 *
 * @param <R> an array of the type
 */
sealed interface RowSums<R> {
  R newRow(int length);

  void fill(R sums, long value);

  void add(R sums, int length, R a, double weight);

  /** Adds three rows in one pass, with the weights from {@code first} on. */
  void add(R sums, int length, R a, R b, R c, double[] weights, int first);

  void read(PlaneRows plane, int y, R row, int offset);

  /** Scales, saturates and stores sums, which it may overwrite. */
  void write(PlaneRows plane, int y, R sums, int shift, int maxSample);

  /** 32-bit sums. */
  final class Narrow implements RowSums<int[]> {

    @Override
    public int[] newRow(int length) {
      return new int[length];
    }

    @Override
    public void fill(int[] sums, long value) {
      Arrays.fill(sums, (int) value);
    }

    @Override
    public void add(int[] sums, int length, int[] a, double weight) {
      int factor = (int) weight;
      for (int i = 0; i < length; i++) {
        sums[i] += factor * a[i];
      }
    }

    @Override
    public void add(
        int[] sums, int length, int[] a, int[] b, int[] c, double[] weights, int first) {
      int factorA = (int) weights[first];
      int factorB = (int) weights[first + 1];
      int factorC = (int) weights[first + 2];
      for (int i = 0; i < length; i++) {
        sums[i] += factorA * a[i] + factorB * b[i] + factorC * c[i];
      }
    }

    @Override
    public void read(PlaneRows plane, int y, int[] row, int offset) {
      plane.read(y, row, offset);
    }

    @Override
    public void write(PlaneRows plane, int y, int[] sums, int shift, int maxSample) {
      PlaneRows.saturate(sums, shift, maxSample);
      plane.write(y, sums);
    }
  }

  /** 64-bit sums. */
  final class Wide implements RowSums<long[]> {
    private final int[] samples;

    Wide(int length) {
      samples = new int[length];
    }

    @Override
    public long[] newRow(int length) {
      return new long[length];
    }

    @Override
    public void fill(long[] sums, long value) {
      Arrays.fill(sums, value);
    }

    @Override
    public void add(long[] sums, int length, long[] a, double weight) {
      long factor = (long) weight;
      for (int i = 0; i < length; i++) {
        sums[i] += factor * a[i];
      }
    }

    @Override
    public void add(
        long[] sums, int length, long[] a, long[] b, long[] c, double[] weights, int first) {
      long factorA = (long) weights[first];
      long factorB = (long) weights[first + 1];
      long factorC = (long) weights[first + 2];
      for (int i = 0; i < length; i++) {
        sums[i] += factorA * a[i] + factorB * b[i] + factorC * c[i];
      }
    }

    @Override
    public void read(PlaneRows plane, int y, long[] row, int offset) {
      plane.read(y, samples, 0);
      for (int i = 0; i < samples.length; i++) {
        row[offset + i] = samples[i];
      }
    }

    @Override
    public void write(PlaneRows plane, int y, long[] sums, int shift, int maxSample) {
      for (int i = 0; i < samples.length; i++) {
        long value = sums[i] >> shift;
        long excess = (value & ~(value >> 63)) - maxSample;
        samples[i] = (int) (maxSample + (excess & (excess >> 63)));
      }
      plane.write(y, samples);
    }
  }

  /** Sums of float samples. */
  final class Real implements RowSums<double[]> {

    @Override
    public double[] newRow(int length) {
      return new double[length];
    }

    @Override
    public void fill(double[] sums, long value) {
      Arrays.fill(sums, value);
    }

    @Override
    public void add(double[] sums, int length, double[] a, double weight) {
      double factor = weight;
      for (int i = 0; i < length; i++) {
        sums[i] += factor * a[i];
      }
    }

    @Override
    public void add(
        double[] sums,
        int length,
        double[] a,
        double[] b,
        double[] c,
        double[] weights,
        int first) {
      double factorA = weights[first];
      double factorB = weights[first + 1];
      double factorC = weights[first + 2];
      for (int i = 0; i < length; i++) {
        sums[i] += factorA * a[i] + factorB * b[i] + factorC * c[i];
      }
    }

    @Override
    public void read(PlaneRows plane, int y, double[] row, int offset) {
      plane.read(y, row, offset);
    }

    @Override
    public void write(PlaneRows plane, int y, double[] sums, int shift, int maxSample) {
      plane.write(y, sums);
    }
  }
}
