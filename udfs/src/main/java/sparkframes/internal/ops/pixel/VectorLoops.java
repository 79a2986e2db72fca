package sparkframes.internal.ops.pixel;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The inner loops on the Vector API. Each is kept small, or the compiler would box its vectors. */
final class VectorLoops extends SampleLoops {
  private static final VectorSpecies<Integer> INTS =
      IntVector.SPECIES_PREFERRED.length() > LANES
          ? IntVector.SPECIES_512
          : IntVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS = INTS.withLanes(float.class);
  private static final VectorSpecies<Byte> WORD_BYTES = INTS.withLanes(byte.class);
  private static final int STEP = INTS.length();

  /** No vector is small enough to hold one byte for each of only four ints. */
  private static final boolean CHANGES_WIDTH = STEP >= 8;

  private static final VectorSpecies<Byte> BYTES =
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
      ((ByteVector) ints(from, i).convertShape(VectorOperators.I2B, BYTES, 0)).intoArray(to, i);
    }
  }

  private static void narrowToShorts(int[] from, byte[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      ints(from, i)
          .convertShape(VectorOperators.I2S, SHORTS, 0)
          .reinterpretAsBytes()
          .intoArray(to, 2 * i);
    }
  }

  private static void narrowToWords(int[] from, byte[] to, int count) {
    for (int i = 0; i < count; i += STEP) {
      ints(from, i).reinterpretAsBytes().intoArray(to, 4 * i);
    }
  }

  @Override
  void extract(int[] words, int[] positions, int first, int end, int mask, int[] to, int toStart) {
    for (int column = first; column < end; column++) {
      for (int lane = 0; lane < LANES; lane += STEP) {
        samples(words, positions[column], lane, mask)
            .intoArray(to, toStart + (column - first) * LANES + lane);
      }
    }
  }

  @Override
  void extractAsFloats(int[] words, int[] positions, int first, int end, int mask, int[] to) {
    for (int column = first; column < end; column++) {
      for (int lane = 0; lane < LANES; lane += STEP) {
        asFloatBits(samples(words, positions[column], lane, mask))
            .intoArray(to, (column - first) * LANES + lane);
      }
    }
  }

  @Override
  void toFloats(int[] values, int start, int count) {
    for (int i = start; i < start + count; i += STEP) {
      asFloatBits(ints(values, i)).intoArray(values, i);
    }
  }

  @Override
  void round(int[] values, int start, int count, int high) {
    for (int i = start; i < start + count; i += STEP) {
      rounded(floats(values, i), high).intoArray(values, i);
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
      IntVector scaled = ints(sums, i).add(bias).lanewise(VectorOperators.ASHR, shift);
      scaled.add(lift).max(low).min(high).intoArray(sums, i);
    }
  }

  @Override
  void normalize(int[] values, int count, float white, float mean, float std) {
    for (int i = 0; i < count; i += STEP) {
      floats(values, i).div(white).sub(mean).div(std).reinterpretAsInts().intoArray(values, i);
    }
  }

  @Override
  void mix(int[] x, int[] y, int[] z, ColorMix.Row row, int[] to, int toStart, int count) {
    float a = row.a();
    float b = row.b();
    float c = row.c();
    float offset = row.offset();
    for (int i = 0; i < count; i += STEP) {
      FloatVector rest = floats(y, i).mul(b).add(floats(z, i).mul(c)).add(offset);
      floats(x, i).mul(a).add(rest).reinterpretAsInts().intoArray(to, toStart + i);
    }
  }

  @Override
  void mixAndRound(
      int[] x, int[] y, int[] z, ColorMix.Row row, int high, int[] to, int toStart, int count) {
    float a = row.a();
    float b = row.b();
    float c = row.c();
    float offset = row.offset();
    for (int i = 0; i < count; i += STEP) {
      FloatVector rest = floats(y, i).mul(b).add(floats(z, i).mul(c)).add(offset);
      rounded(floats(x, i).mul(a).add(rest), high).intoArray(to, toStart + i);
    }
  }

  @Override
  void weigh(int[] from, int start, int pitch, int[] weights, int[] to, int toStart, int length) {
    for (int i = 0; i < length; i += STEP) {
      IntVector sum = IntVector.zero(INTS);
      for (int tap = 0, at = start + i; tap < weights.length; tap++, at += pitch) {
        sum = sum.add(ints(from, at).mul(weights[tap]));
      }
      sum.intoArray(to, toStart + i);
    }
  }

  @Override
  void weighFloats(
      int[] from, int start, int pitch, int[] weights, int[] to, int toStart, int length) {
    for (int i = 0; i < length; i += STEP) {
      FloatVector sum = FloatVector.zero(FLOATS);
      for (int tap = 0, at = start + i; tap < weights.length; tap++, at += pitch) {
        sum = sum.add(floats(from, at).mul(Float.intBitsToFloat(weights[tap])));
      }
      sum.reinterpretAsInts().intoArray(to, toStart + i);
    }
  }

  private static IntVector ints(int[] values, int at) {
    return IntVector.fromArray(INTS, values, at);
  }

  private static FloatVector floats(int[] bits, int at) {
    return ints(bits, at).reinterpretAsFloats();
  }

  private static IntVector samples(int[] words, int position, int lane, int mask) {
    return ints(words, (position >> 2) * LANES + lane)
        .lanewise(VectorOperators.LSHR, (position & 3) * 8)
        .and(mask);
  }

  /** Exact for samples, which are under 2^23. */
  private static IntVector asFloatBits(IntVector samples) {
    return samples.or(ROUNDER_BITS).reinterpretAsFloats().sub(ROUNDER).reinterpretAsInts();
  }

  /** Java 17 has no vector instruction from floats to ints. */
  private static IntVector rounded(FloatVector values, int high) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector positive = zero.blend(values, zero.lt(values));
    return positive.add(ROUNDER).reinterpretAsInts().sub(ROUNDER_BITS).min(high);
  }
}
