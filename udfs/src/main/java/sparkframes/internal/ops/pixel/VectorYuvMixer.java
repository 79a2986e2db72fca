package sparkframes.internal.ops.pixel;

import static sparkframes.internal.ops.pixel.SampleLoops.LANES;
import static sparkframes.internal.ops.pixel.SampleLoops.ROUNDER;
import static sparkframes.internal.ops.pixel.SampleLoops.ROUNDER_BITS;
import static sparkframes.internal.ops.pixel.VectorLoops.FLOATS;
import static sparkframes.internal.ops.pixel.VectorLoops.INTS;
import static sparkframes.internal.ops.pixel.VectorLoops.STEP;

import java.util.Optional;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import sparkframes.internal.function.VectorLoop;

/**
 * Turns a strip of 8-bit planar YUV into RGB words, with the bytes of {@link
 * SampleLoops#mixToWords}. It weighs a chroma sample once for all the pixels that it covers, and
 * luma once for all three channels.
 */
final class VectorYuvMixer implements StripReader.Mixer {
  private final ColorMix.Row red;
  private final ColorMix.Row green;
  private final ColorMix.Row blue;
  private final Layout.Channel chroma;

  /** How many of the columns that the first chroma sample covers lie left of the strip. */
  private final int phase;

  private VectorYuvMixer(ColorMix.Row[] rows, Layout.Channel chroma, int left) {
    red = rows[0];
    green = rows[1];
    blue = rows[2];
    this.chroma = chroma;
    phase = left & ((1 << chroma.shiftX()) - 1);
  }

  static Optional<StripReader.Mixer> of(Layout layout, int left, ColorMix.Row[] rows) {
    return suits(layout, rows)
        ? Optional.of(new VectorYuvMixer(rows, layout.channels().get(1), left))
        : Optional.empty();
  }

  /** Whether the planes are of bytes, and the matrix is shaped like BT.601's. */
  static boolean suits(Layout layout, ColorMix.Row[] rows) {
    boolean isPlanarBytes =
        layout.type() == SampleType.BYTE && !layout.isPacked() && layout.count() == 3;
    boolean sharesLuma = rows[0].a() == rows[1].a() && rows[0].a() == rows[2].a();
    return isPlanarBytes && sharesLuma && rows[0].b() == 0 && rows[2].c() == 0;
  }

  @Override
  public boolean takesPairedRows() {
    return chroma.shiftY() > 0 && STEP <= LANES / 2;
  }

  @Override
  public void mix(int[][] planes, int width, boolean pairsRows, int[] to) {
    for (int lane = 0; lane < (pairsRows ? LANES / 2 : LANES); lane += STEP) {
      int first = lane;
      VectorLoop.run(() -> mixLanes(planes, width, first, pairsRows ? 1 : 0, to));
    }
  }

  /**
   * Mixes the pixels whose chroma is in the vector of lanes from {@code lane} on.
   *
   * @param rowBits 1 if the strip pairs its rows, and else 0
   */
  private void mixLanes(int[][] planes, int width, int lane, int rowBits, int[] to) {
    int[] ys = planes[0];
    int[] us = planes[1];
    int[] vs = planes[2];
    int shift = chroma.shiftX();
    float redOfV = red.c();
    float greenOfU = green.b();
    float greenOfV = green.c();
    float blueOfU = blue.b();
    float redOffset = red.offset();
    float greenOffset = green.offset();
    float blueOffset = blue.offset();
    FloatVector lumaWeight = FloatVector.broadcast(FLOATS, red.a());
    FloatVector rounder = FloatVector.broadcast(FLOATS, ROUNDER);
    IntVector lowByte = IntVector.broadcast(INTS, 0xff);
    IntVector black = IntVector.broadcast(INTS, ROUNDER_BITS);
    IntVector white = IntVector.broadcast(INTS, ROUNDER_BITS + 255);
    for (int sample = 0, pixel = 0; pixel < width << rowBits; sample++) {
      int from = (sample >> 2) * LANES + lane;
      int bits = (sample & 3) * 8;
      IntVector uBits = IntVector.fromArray(INTS, us, from).lanewise(VectorOperators.LSHR, bits);
      IntVector vBits = IntVector.fromArray(INTS, vs, from).lanewise(VectorOperators.LSHR, bits);
      FloatVector u = uBits.and(lowByte).or(black).reinterpretAsFloats().sub(rounder);
      FloatVector v = vBits.and(lowByte).or(black).reinterpretAsFloats().sub(rounder);
      FloatVector toRed = v.mul(redOfV).add(redOffset);
      FloatVector toGreen = u.mul(greenOfU).add(v.mul(greenOfV)).add(greenOffset);
      FloatVector toBlue = u.mul(blueOfU).add(blueOffset);
      int end = Math.min(((sample + 1) << shift) - phase, width) << rowBits;
      for (; pixel < end; pixel++) {
        int column = pixel >> rowBits;
        int lumaLane = lane + (pixel & rowBits) * (LANES / 2);
        IntVector yBits =
            IntVector.fromArray(INTS, ys, (column >> 2) * LANES + lumaLane)
                .lanewise(VectorOperators.LSHR, (column & 3) * 8);
        FloatVector gray =
            yBits.and(lowByte).or(black).reinterpretAsFloats().sub(rounder).mul(lumaWeight);
        IntVector r = toRed.add(gray).add(rounder).reinterpretAsInts().max(black).min(white);
        IntVector g = toGreen.add(gray).add(rounder).reinterpretAsInts().max(black).min(white);
        IntVector b = toBlue.add(gray).add(rounder).reinterpretAsInts().max(black).min(white);
        // The rounder's bits are all in the top byte, so these shifts drop them.
        r.sub(black)
            .or(g.lanewise(VectorOperators.LSHL, 8))
            .or(b.lanewise(VectorOperators.LSHL, 16))
            .intoArray(to, column * LANES + lumaLane);
      }
    }
  }
}
