package sparkframes.internal.ops.pixel;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static sparkframes.internal.ops.pixel.SampleLoops.ROUNDER;
import static sparkframes.internal.ops.pixel.SampleLoops.ROUNDER_BITS;
import static sparkframes.internal.ops.pixel.VectorLoops.FLOATS;
import static sparkframes.internal.ops.pixel.VectorLoops.INTS;
import static sparkframes.internal.ops.pixel.VectorLoops.STEP;

import java.nio.ByteBuffer;
import java.util.Optional;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import sparkframes.internal.function.VectorLoop;

/**
 * Picks the samples of the pairs from 8-bit planar YUV, and converts only those, with the bytes of
 * {@link SampleLoops#mixToWords}.
 */
final class VectorYuvPairs implements PixelPairs {
  /** The pixel on one side of each pair: at which bit of the picked words its samples start. */
  private record Side(int[] lumaBits, int[] chromaBits) {}

  private final PixelSource source;
  private final ColorMix.Row[] matrix;
  private final Side leftSide;
  private final Side rightSide;

  // For each pair, the first of the two neighbouring bytes that are picked from a row.
  private final int[] lumaColumns;
  private final int[] chromaColumns;

  /** The latest row of each plane, and a spare byte to pick after its last. */
  private final byte[][] planes = new byte[3][];

  // For each pair, its two bytes of luma; and its two of U with its two of V above them.
  private final int[] lumas;
  private final int[] chromas;

  private int chromaRow;

  private VectorYuvPairs(PixelSource source, int width, int[] columns, ColorMix.Row[] matrix) {
    this.source = source;
    this.matrix = matrix;
    int length = SampleLoops.padded(columns.length);
    leftSide = new Side(new int[length], new int[length]);
    rightSide = new Side(new int[length], new int[length]);
    lumaColumns = new int[columns.length];
    chromaColumns = new int[columns.length];
    for (int pair = 0; pair < columns.length; pair++) {
      int left = source.left() + columns[pair];
      int right = source.left() + Math.min(columns[pair] + 1, width - 1);
      lumaColumns[pair] = left;
      chromaColumns[pair] = left >> channel(1).shiftX();
      rightSide.lumaBits()[pair] = 8 * (right - left);
      rightSide.chromaBits()[pair] = 8 * ((right >> channel(1).shiftX()) - chromaColumns[pair]);
    }
    for (int plane = 0; plane < planes.length; plane++) {
      planes[plane] = new byte[channel(plane).pitch() + 1];
    }
    lumas = new int[length];
    chromas = new int[length];
  }

  static Optional<PixelPairs> of(PixelSource source, int width, int[] columns) {
    ColorMix mix = source.mix();
    if (mix == null || !source.mixesToBytes()) {
      return Optional.empty();
    }
    ColorMix.Row[] matrix = mix.rows().toArray(ColorMix.Row[]::new);
    return VectorYuvMixer.suits(source.layout(), matrix)
        ? Optional.of(new VectorYuvPairs(source, width, columns, matrix))
        : Optional.empty();
  }

  @Override
  public Rows of(ByteBuffer frame) {
    chromaRow = -1;
    return (y, left, right) -> {
      int row = source.top() + y;
      pickLuma(load(frame, 0, row), lumaColumns, lumas);
      if (chromaRow != row >> channel(1).shiftY()) {
        chromaRow = row >> channel(1).shiftY();
        pickChroma(load(frame, 1, row), load(frame, 2, row), chromaColumns, chromas);
      }
      mix(leftSide, left);
      mix(rightSide, right);
    };
  }

  private Layout.Channel channel(int plane) {
    return source.layout().channels().get(plane);
  }

  private byte[] load(ByteBuffer frame, int plane, int row) {
    Layout.Channel channel = channel(plane);
    frame.get(source.layout().rowStart(channel, row), planes[plane], 0, channel.pitch());
    return planes[plane];
  }

  private static void pickLuma(byte[] ys, int[] columns, int[] to) {
    for (int pair = 0; pair < columns.length; pair++) {
      to[pair] = LittleEndian.unsignedShort(ys, columns[pair]);
    }
  }

  private static void pickChroma(byte[] us, byte[] vs, int[] columns, int[] to) {
    for (int pair = 0; pair < columns.length; pair++) {
      int column = columns[pair];
      to[pair] =
          LittleEndian.unsignedShort(us, column) | LittleEndian.unsignedShort(vs, column) << 16;
    }
  }

  private void mix(Side side, int[] words) {
    VectorLoop.run(() -> mix(side.lumaBits(), side.chromaBits(), words));
  }

  private void mix(int[] lumaBits, int[] chromaBits, int[] words) {
    float lumaWeight = matrix[0].a();
    float redOfV = matrix[0].c();
    float greenOfU = matrix[1].b();
    float greenOfV = matrix[1].c();
    float blueOfU = matrix[2].b();
    float redOffset = matrix[0].offset();
    float greenOffset = matrix[1].offset();
    float blueOffset = matrix[2].offset();
    FloatVector rounder = FloatVector.broadcast(FLOATS, ROUNDER);
    IntVector lowByte = IntVector.broadcast(INTS, 0xff);
    IntVector black = IntVector.broadcast(INTS, ROUNDER_BITS);
    IntVector white = IntVector.broadcast(INTS, ROUNDER_BITS + 255);
    for (int x = 0; x < lumas.length; x += STEP) {
      IntVector y =
          IntVector.fromArray(INTS, lumas, x)
              .lanewise(LSHR, IntVector.fromArray(INTS, lumaBits, x));
      IntVector uv =
          IntVector.fromArray(INTS, chromas, x)
              .lanewise(LSHR, IntVector.fromArray(INTS, chromaBits, x));
      FloatVector gray =
          y.and(lowByte).or(black).reinterpretAsFloats().sub(rounder).mul(lumaWeight);
      FloatVector u = uv.and(lowByte).or(black).reinterpretAsFloats().sub(rounder);
      FloatVector v =
          uv.lanewise(LSHR, 16).and(lowByte).or(black).reinterpretAsFloats().sub(rounder);
      FloatVector r = v.mul(redOfV).add(redOffset).add(gray).add(rounder);
      FloatVector g = u.mul(greenOfU).add(v.mul(greenOfV)).add(greenOffset).add(gray).add(rounder);
      FloatVector b = u.mul(blueOfU).add(blueOffset).add(gray).add(rounder);
      // The rounder's bits are all in the top byte, so these shifts drop them.
      r.reinterpretAsInts()
          .max(black)
          .min(white)
          .sub(black)
          .or(g.reinterpretAsInts().max(black).min(white).lanewise(LSHL, 8))
          .or(b.reinterpretAsInts().max(black).min(white).lanewise(LSHL, 16))
          .intoArray(words, x);
    }
  }
}
