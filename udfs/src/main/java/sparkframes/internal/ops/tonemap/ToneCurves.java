package sparkframes.internal.ops.tonemap;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Buffer;

/**
 * The curves of tone mapping, as tables that are interpolated. The two devices' power functions
 * differ in their last bits, and tables do not. Light is in units of 20,000 nits, which leaves room
 * for the channel values that a change of primaries gives the brightest PQ colours.
 */
final class ToneCurves {
  private static final int INTERVALS = 4096;
  private static final int LENGTH = INTERVALS + 2;

  /** Adding this leaves the nearest integer in a float's low bits, faster than a cast does. */
  private static final float ROUNDER = 0x1.8p23f;

  /** From a PQ signal to display light. */
  static final int PQ_LIGHT = 0;

  /** From an HLG signal to scene light, from 0 to 1. */
  static final int HLG_SCENE = LENGTH;

  /** From the root of the scene's luminance to the factor that makes it display light. */
  static final int HLG_GAIN = 2 * LENGTH;

  /**
   * From the root of the brightest channel's light to the factor that makes it SDR, from 0 to 1.
   */
  static final int SDR_GAIN = 3 * LENGTH;

  /** From the root of SDR light to its signal. */
  static final int SDR_SIGNAL = 4 * LENGTH;

  private static final double UNIT_NITS = 20_000;
  private static final double PQ_PEAK = 10_000 / UNIT_NITS;
  private static final double SOURCE_PEAK = 1000 / UNIT_NITS;
  private static final double REFERENCE_WHITE = 203 / UNIT_NITS;

  private static final double PQ_M1 = 2610.0 / 16384;
  private static final double PQ_M2 = 2523.0 / 32;
  private static final double PQ_C1 = 3424.0 / 4096;
  private static final double PQ_C2 = 2413.0 / 128;
  private static final double PQ_C3 = 2392.0 / 128;
  private static final double HLG_A = 0.17883277;
  private static final double HLG_B = 0.28466892;
  private static final double HLG_C = 0.55991073;

  private static final float[] TABLES =
      tabulate(
          List.of(
              ToneCurves::pqLight,
              ToneCurves::hlgScene,
              root -> SOURCE_PEAK * StrictMath.pow(root * root, 0.2),
              root -> (root == 0 ? 1 : compress(root * root) / (root * root)) / REFERENCE_WHITE,
              root -> StrictMath.pow(root * root, 1 / 2.4)));

  private ToneCurves() {}

  /** Replaces values, which are first brought into 0 to 1, by a curve's. None may be NaN. */
  static void apply(int curve, float[] values) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.min(Math.max(values[i], 0), 1);
    }
    interpolate(curve, values);
  }

  static void applyToRoots(int curve, float[] values) {
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) Math.sqrt(Math.min(Math.max(values[i], 0), 1));
    }
    interpolate(curve, values);
  }

  private static void interpolate(int curve, float[] values) {
    for (int i = 0; i < values.length; i++) {
      float position = values[i] * INTERVALS;
      float knot = position - 0.5f + ROUNDER;
      int index = curve + (Float.floatToRawIntBits(knot) & 0xffff);
      float before = TABLES[index];
      values[i] = before + (position - (knot - ROUNDER)) * (TABLES[index + 1] - before);
    }
  }

  static Buffer onDevice(GpuStream stream) {
    return stream.constant(
        ToneCurves.class,
        () -> {
          ByteBuffer bytes = ByteBuffer.allocate(TABLES.length * Float.BYTES);
          bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(TABLES);
          return bytes;
        });
  }

  private static float[] tabulate(List<DoubleUnaryOperator> curves) {
    float[] tables = new float[curves.size() * LENGTH];
    for (int index = 0; index < tables.length; index++) {
      double x = Math.min((double) (index % LENGTH) / INTERVALS, 1);
      tables[index] = (float) curves.get(index / LENGTH).applyAsDouble(x);
    }
    return tables;
  }

  /** BT.2390's curve: the identity up to a knee, and then a spline that ends flat at the peak. */
  private static double compress(double light) {
    double peak = pqSignal(SOURCE_PEAK);
    double top = pqSignal(REFERENCE_WHITE) / peak;
    double knee = 1.5 * top - 0.5;
    double signal = Math.min(pqSignal(light) / peak, 1);
    if (signal <= knee) {
      return light;
    }
    // With the knee placed so, the standard's Hermite spline is a plain cubic.
    double remaining = (1 - signal) / (1 - knee);
    return pqLight(peak * (top - (top - knee) * remaining * remaining * remaining));
  }

  private static double pqLight(double signal) {
    double power = StrictMath.pow(signal, 1 / PQ_M2);
    return PQ_PEAK
        * StrictMath.pow(Math.max(power - PQ_C1, 0) / (PQ_C2 - PQ_C3 * power), 1 / PQ_M1);
  }

  private static double pqSignal(double light) {
    double power = StrictMath.pow(light / PQ_PEAK, PQ_M1);
    return StrictMath.pow((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power), PQ_M2);
  }

  private static double hlgScene(double signal) {
    return signal <= 0.5
        ? signal * signal / 3
        : (StrictMath.exp((signal - HLG_C) / HLG_A) + HLG_B) / 12;
  }
}
