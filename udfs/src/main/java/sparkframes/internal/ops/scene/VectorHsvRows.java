package sparkframes.internal.ops.scene;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static sparkframes.internal.ops.pixel.SampleLoops.ROUNDER;
import static sparkframes.internal.ops.pixel.SampleLoops.ROUNDER_BITS;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;

/** {@link HsvRows} on the Vector API, which keeps most steps in registers. */
final class VectorHsvRows extends HsvRows {
  /** Rows are padded to whole vectors of 512 bits at most. */
  private static final VectorSpecies<Integer> INTS =
      IntVector.SPECIES_PREFERRED.vectorBitSize() > 512
          ? IntVector.SPECIES_512
          : IntVector.SPECIES_PREFERRED;

  private static final VectorSpecies<Float> FLOATS = INTS.withLanes(float.class);
  private static final int STEP = INTS.length();

  private int latestDistance;

  private VectorHsvRows(int length) {
    super(length);
  }

  /** Declared to give the base class, so that verifying a caller does not load this one. */
  static HsvRows create(int length) {
    return new VectorHsvRows(length);
  }

  @Override
  void blend(int[] left, int[] right, int[] rightWeights, int rowWeight, int[] shares) {
    VectorLoop.run(() -> blendLoop(left, right, rightWeights, rowWeight, shares));
  }

  @Override
  void addToHsv(int[] upper, int[] lower, int[] hsv) {
    VectorLoop.run(() -> findTurns(upper, lower, values, spreads, turns));
    VectorLoop.run(() -> divideAndPack(values, spreads, turns, hsv));
  }

  @Override
  int distance(int[] first, int[] second) {
    VectorLoop.run(() -> latestDistance = distanceLoop(first, second));
    return latestDistance;
  }

  private static void blendLoop(
      int[] left, int[] right, int[] rightWeights, int rowWeight, int[] shares) {
    IntVector one = IntVector.broadcast(INTS, LinearTaps.WEIGHT_ONE);
    IntVector down = IntVector.broadcast(INTS, rowWeight);
    for (int x = 0; x < shares.length; x += STEP) {
      IntVector first = IntVector.fromArray(INTS, left, x);
      IntVector second = IntVector.fromArray(INTS, right, x);
      IntVector secondWeight = IntVector.fromArray(INTS, rightWeights, x);
      IntVector firstWeight = one.sub(secondWeight);
      IntVector fromRed = first.mul(firstWeight).add(second.mul(secondWeight));
      IntVector fromGreen =
          first.lanewise(LSHR, 8).mul(firstWeight).add(second.lanewise(LSHR, 8).mul(secondWeight));
      IntVector blue =
          first
              .lanewise(LSHR, 16)
              .mul(firstWeight)
              .add(second.lanewise(LSHR, 16).mul(secondWeight));
      // Unmasked, each sum also holds 256 times the next. Overflow cancels in the difference.
      IntVector red = fromRed.sub(fromGreen.lanewise(LSHL, 8));
      IntVector green = fromGreen.sub(blue.lanewise(LSHL, 8));
      red.lanewise(LSHR, 4)
          .mul(down)
          .lanewise(LSHR, 16)
          .or(green.lanewise(LSHR, 4).mul(down).lanewise(LSHR, 16).lanewise(LSHL, SHARE_BITS))
          .or(blue.lanewise(LSHR, 4).mul(down).lanewise(LSHR, 16).lanewise(LSHL, 2 * SHARE_BITS))
          .intoArray(shares, x);
    }
  }

  private static void findTurns(
      int[] upper, int[] lower, int[] values, int[] spreads, int[] turns) {
    IntVector halves = IntVector.broadcast(INTS, HALF_LEVELS);
    IntVector lowByte = IntVector.broadcast(INTS, 0xff);
    for (int x = 0; x < turns.length; x += STEP) {
      IntVector sums =
          IntVector.fromArray(INTS, upper, x).add(IntVector.fromArray(INTS, lower, x)).add(halves);
      IntVector r = sums.lanewise(LSHR, 2).and(lowByte);
      IntVector g = sums.lanewise(LSHR, SHARE_BITS + 2).and(lowByte);
      IntVector b = sums.lanewise(LSHR, 2 * SHARE_BITS + 2);
      IntVector value = r.max(g).max(b);
      IntVector spread = value.sub(r.min(g).min(b));
      IntVector third = spread.add(spread);
      value.intoArray(values, x);
      spread.intoArray(spreads, x);
      r.sub(g)
          .add(third)
          .blend(b.sub(r), g.eq(value))
          .add(third)
          .blend(g.sub(b), r.eq(value))
          .intoArray(turns, x);
    }
  }

  /**
   * For each divisor from 1 to 255, a quotient of floats rounds to OpenCV's reciprocal, which saves
   * looking that up. A divisor of 0 comes with a numerator of 0.
   */
  private static void divideAndPack(int[] values, int[] spreads, int[] turns, int[] hsv) {
    FloatVector rounder = FloatVector.broadcast(FLOATS, ROUNDER);
    IntVector rounderBits = IntVector.broadcast(INTS, ROUNDER_BITS);
    FloatVector sixth = FloatVector.broadcast(FLOATS, HUES_IN_SIXTH << SCALE_BITS);
    FloatVector full = FloatVector.broadcast(FLOATS, FULL_SATURATION << SCALE_BITS);
    IntVector half = IntVector.broadcast(INTS, 1 << SCALE_BITS - 1);
    IntVector circle = IntVector.broadcast(INTS, 6 * HUES_IN_SIXTH);
    for (int x = 0; x < hsv.length; x += STEP) {
      IntVector value = IntVector.fromArray(INTS, values, x);
      IntVector spread = IntVector.fromArray(INTS, spreads, x);
      FloatVector hueScale = sixth.div(spread.or(rounderBits).reinterpretAsFloats().sub(rounder));
      FloatVector saturationScale =
          full.div(value.or(rounderBits).reinterpretAsFloats().sub(rounder));
      IntVector hue =
          hueScale
              .add(rounder)
              .reinterpretAsInts()
              .sub(rounderBits)
              .mul(IntVector.fromArray(INTS, turns, x))
              .add(half)
              .lanewise(ASHR, SCALE_BITS);
      IntVector saturation =
          saturationScale
              .add(rounder)
              .reinterpretAsInts()
              .sub(rounderBits)
              .mul(spread)
              .add(half)
              .lanewise(ASHR, SCALE_BITS);
      hue.add(hue.lanewise(ASHR, 31).and(circle))
          .or(saturation.lanewise(LSHL, 8))
          .or(value.lanewise(LSHL, 16))
          .intoArray(hsv, x);
    }
  }

  private static int distanceLoop(int[] first, int[] second) {
    IntVector lowByte = IntVector.broadcast(INTS, 0xff);
    IntVector sums = IntVector.zero(INTS);
    for (int x = 0; x < first.length; x += STEP) {
      IntVector one = IntVector.fromArray(INTS, first, x);
      IntVector other = IntVector.fromArray(INTS, second, x);
      sums =
          sums.add(one.and(lowByte).sub(other.and(lowByte)).abs())
              .add(
                  one.lanewise(LSHR, 8)
                      .and(lowByte)
                      .sub(other.lanewise(LSHR, 8).and(lowByte))
                      .abs())
              .add(one.lanewise(LSHR, 16).sub(other.lanewise(LSHR, 16)).abs());
    }
    return sums.reduceLanes(ADD);
  }
}
