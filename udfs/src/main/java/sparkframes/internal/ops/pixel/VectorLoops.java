package sparkframes.internal.ops.pixel;

import java.nio.ByteBuffer;
import java.util.Optional;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The inner loops on the Vector API. None passes a vector to a method of ours: where the compiler
 * chose not to inline that method, it would allocate every vector. Samples become floats and back
 * through {@link #ROUNDER}, as Java 17 does not reliably compile the conversions to instructions.
 */
final class VectorLoops extends SampleLoops {
  static final VectorSpecies<Integer> INTS =
      IntVector.SPECIES_PREFERRED.length() > LANES
          ? IntVector.SPECIES_512
          : IntVector.SPECIES_PREFERRED;
  static final VectorSpecies<Float> FLOATS = INTS.withLanes(float.class);
  private static final VectorSpecies<Byte> WORD_BYTES = INTS.withLanes(byte.class);
  static final int STEP = INTS.length();

  /** No vector is small enough to hold one byte for each of only four ints. */
  private static final boolean CHANGES_WIDTH = STEP >= 8;

  static final VectorSpecies<Byte> BYTES =
      STEP == 16 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;
  private static final VectorSpecies<Short> SHORTS =
      STEP == 16 ? ShortVector.SPECIES_256 : ShortVector.SPECIES_128;
  private static final VectorSpecies<Byte> SHORT_BYTES = SHORTS.withLanes(byte.class);

  private VectorLoops() {}

  /** Declared to give the base class, so that verifying a caller does not load this one. */
  static SampleLoops create() {
    return new VectorLoops();
  }

  @Override
  public void widen(byte[] from, SampleType type, int[] to, int count) {
    if (type == SampleType.FLOAT) {
      widenWords(from, to, count);
    } else if (!CHANGES_WIDTH) {
      super.widen(from, type, to, count);
    } else if (type == SampleType.BYTE) {
      widenBytes(from, to, count);
    } else {
      widenShorts(from, to, count);
    }
  }

  private static void widenBytes(byte[] from, int[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      ByteVector bytes = ByteVector.fromArray(BYTES, from, i);
      ((IntVector) bytes.convertShape(VectorOperators.B2I, INTS, 0)).and(0xff).intoArray(to, i);
    }
  }

  private static void widenShorts(byte[] from, int[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      ShortVector shorts = ByteVector.fromArray(SHORT_BYTES, from, 2 * i).reinterpretAsShorts();
      ((IntVector) shorts.convertShape(VectorOperators.S2I, INTS, 0)).and(0xffff).intoArray(to, i);
    }
  }

  private static void widenWords(byte[] from, int[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      ByteVector.fromArray(WORD_BYTES, from, 4 * i).reinterpretAsInts().intoArray(to, i);
    }
  }

  @Override
  public void narrow(int[] from, SampleType type, byte[] to, int count) {
    if (type == SampleType.FLOAT) {
      narrowToWords(from, to, count);
    } else if (!CHANGES_WIDTH) {
      super.narrow(from, type, to, count);
    } else if (type == SampleType.BYTE) {
      narrowToBytes(from, to, count);
    } else {
      narrowToShorts(from, to, count);
    }
  }

  private static void narrowToBytes(int[] from, byte[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      ((ByteVector) IntVector.fromArray(INTS, from, i).convertShape(VectorOperators.I2B, BYTES, 0))
          .intoArray(to, i);
    }
  }

  private static void narrowToShorts(int[] from, byte[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      IntVector.fromArray(INTS, from, i)
          .convertShape(VectorOperators.I2S, SHORTS, 0)
          .reinterpretAsBytes()
          .intoArray(to, 2 * i);
    }
  }

  private static void narrowToWords(int[] from, byte[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      IntVector.fromArray(INTS, from, i).reinterpretAsBytes().intoArray(to, 4 * i);
    }
  }

  @Override
  void extract(int[] words, int[] positions, int first, int end, int mask, int[] to, int toStart) {
    for (int column = first; column < end; column++) {
      int position = positions[column];
      for (int lane = 0; lane < LANES; lane += STEP) {
        IntVector.fromArray(INTS, words, (position >> 2) * LANES + lane)
            .lanewise(VectorOperators.LSHR, (position & 3) * 8)
            .and(mask)
            .intoArray(to, toStart + (column - first) * LANES + lane);
      }
    }
  }

  @Override
  void extractAsFloats(int[] words, int[] positions, int first, int end, int mask, int[] to) {
    for (int column = first; column < end; column++) {
      int position = positions[column];
      for (int lane = 0; lane < LANES; lane += STEP) {
        IntVector.fromArray(INTS, words, (position >> 2) * LANES + lane)
            .lanewise(VectorOperators.LSHR, (position & 3) * 8)
            .and(mask)
            .or(ROUNDER_BITS)
            .reinterpretAsFloats()
            .sub(ROUNDER)
            .reinterpretAsInts()
            .intoArray(to, (column - first) * LANES + lane);
      }
    }
  }

  @Override
  void toFloats(int[] values, int start, int count) {
    for (int i = start; i < start + count; i += STEP) {
      IntVector.fromArray(INTS, values, i)
          .or(ROUNDER_BITS)
          .reinterpretAsFloats()
          .sub(ROUNDER)
          .reinterpretAsInts()
          .intoArray(values, i);
    }
  }

  @Override
  void round(int[] values, int start, int count, int high) {
    FloatVector zero = FloatVector.zero(FLOATS);
    for (int i = start; i < start + count; i += STEP) {
      FloatVector floats = IntVector.fromArray(INTS, values, i).reinterpretAsFloats();
      FloatVector positive = zero.blend(floats, zero.lt(floats));
      positive.add(ROUNDER).reinterpretAsInts().sub(ROUNDER_BITS).min(high).intoArray(values, i);
    }
  }

  @Override
  void quantize(int[] sums, int start, int count, Rounding rounding) {
    int bias = rounding.bias();
    int shift = rounding.shift();
    int lift = rounding.lift();
    int low = rounding.low();
    int high = rounding.high();
    for (int i = start; i < start + count; i += STEP) {
      IntVector scaled =
          IntVector.fromArray(INTS, sums, i).add(bias).lanewise(VectorOperators.ASHR, shift);
      scaled.add(lift).max(low).min(high).intoArray(sums, i);
    }
  }

  @Override
  void normalize(int[] values, int count, float white, float mean, float std) {
    for (int i = 0; i < count; i += STEP) {
      FloatVector floats = IntVector.fromArray(INTS, values, i).reinterpretAsFloats();
      floats.div(white).sub(mean).div(std).reinterpretAsInts().intoArray(values, i);
    }
  }

  @Override
  void mix(int[] x, int[] y, int[] z, ColorMix.Row row, int[] to, int toStart, int count) {
    float a = row.a();
    float b = row.b();
    float c = row.c();
    float offset = row.offset();
    for (int i = 0; i < count; i += STEP) {
      FloatVector first = IntVector.fromArray(INTS, x, i).reinterpretAsFloats();
      FloatVector second = IntVector.fromArray(INTS, y, i).reinterpretAsFloats();
      FloatVector third = IntVector.fromArray(INTS, z, i).reinterpretAsFloats();
      FloatVector sum = first.mul(a).add(second.mul(b).add(third.mul(c)).add(offset));
      sum.reinterpretAsInts().intoArray(to, toStart + i);
    }
  }

  @Override
  void mixToWords(int[][] floats, ColorMix.Row[] rows, int[] to, int toStart, int count) {
    // One loop for all three is too large for Java 17, which then allocates some of its vectors.
    for (int index = 2; index >= 0; index--) {
      shiftIn(floats, rows[index], index == 2 ? 0 : -1, to, toStart, count);
    }
  }

  /** Moves the {@code kept} bits of each word up, and mixes a byte into the space below. */
  private static void shiftIn(
      int[][] floats, ColorMix.Row row, int kept, int[] words, int start, int count) {
    int[] xs = floats[0];
    int[] ys = floats[1];
    int[] zs = floats[2];
    float a = row.a();
    float b = row.b();
    float c = row.c();
    float offset = row.offset();
    for (int i = 0; i < count; i += STEP) {
      FloatVector x = IntVector.fromArray(INTS, xs, i).reinterpretAsFloats();
      FloatVector y = IntVector.fromArray(INTS, ys, i).reinterpretAsFloats();
      FloatVector z = IntVector.fromArray(INTS, zs, i).reinterpretAsFloats();
      FloatVector sum = x.mul(a).add(y.mul(b).add(z.mul(c)).add(offset));
      IntVector sample = sum.add(ROUNDER).reinterpretAsInts().sub(ROUNDER_BITS).max(0).min(255);
      IntVector.fromArray(INTS, words, start + i)
          .and(kept)
          .lanewise(VectorOperators.LSHL, 8)
          .or(sample)
          .intoArray(words, start + i);
    }
  }

  @Override
  Optional<StripReader.Mixer> stripMixer(Layout layout, int left, ColorMix.Row[] rows) {
    return VectorYuvMixer.of(layout, left, rows);
  }

  @Override
  Optional<PixelRowReader.Mixer> rowMixer(
      PixelSource source, ByteBuffer frame, int width, ColorMix.Row[] rows) {
    return CHANGES_WIDTH ? VectorYuvRows.of(source, frame, width, rows) : Optional.empty();
  }

  @Override
  Optional<PixelPairs> pixelPairs(PixelSource source, int width, int[] columns) {
    return VectorYuvPairs.of(source, width, columns);
  }

  @Override
  void weigh(int[] from, int start, int pitch, int[] weights, int[] to, int toStart, int length) {
    for (int i = 0; i < length; i += STEP) {
      IntVector sum = IntVector.zero(INTS);
      for (int tap = 0, at = start + i; tap < weights.length; tap++, at += pitch) {
        sum = sum.add(IntVector.fromArray(INTS, from, at).mul(weights[tap]));
      }
      sum.intoArray(to, toStart + i);
    }
  }

  @Override
  void weighWords(int[] from, int start, int pitch, int[] weights, int[][] to, int toStart) {
    for (int lane = 0; lane < LANES; lane += STEP) {
      IntVector first = IntVector.zero(INTS);
      IntVector second = IntVector.zero(INTS);
      IntVector third = IntVector.zero(INTS);
      for (int tap = 0; tap < weights.length; tap++) {
        IntVector words = IntVector.fromArray(INTS, from, start + lane + tap * pitch);
        IntVector weight = IntVector.broadcast(INTS, weights[tap]);
        first = first.add(words.mul(weight));
        second = second.add(words.lanewise(VectorOperators.LSHR, 8).mul(weight));
        third = third.add(words.lanewise(VectorOperators.LSHR, 16).mul(weight));
      }
      // Unmasked, each sum also holds 256 times the next. Overflow cancels in the difference.
      first.sub(second.lanewise(VectorOperators.LSHL, 8)).intoArray(to[0], toStart + lane);
      second.sub(third.lanewise(VectorOperators.LSHL, 8)).intoArray(to[1], toStart + lane);
      third.intoArray(to[2], toStart + lane);
    }
  }

  @Override
  void weighFloats(
      int[] from, int start, int pitch, int[] weights, int[] to, int toStart, int length) {
    for (int i = 0; i < length; i += STEP) {
      FloatVector sum = FloatVector.zero(FLOATS);
      for (int tap = 0, at = start + i; tap < weights.length; tap++, at += pitch) {
        FloatVector samples = IntVector.fromArray(INTS, from, at).reinterpretAsFloats();
        sum = sum.add(samples.mul(Float.intBitsToFloat(weights[tap])));
      }
      sum.reinterpretAsInts().intoArray(to, toStart + i);
    }
  }
}
