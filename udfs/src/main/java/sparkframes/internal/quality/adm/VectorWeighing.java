package sparkframes.internal.quality.adm;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static sparkframes.internal.quality.adm.AdmScale.half;

import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * {@link LongBandRows#weigh} for the coarser scales, with the Vector API. Only the low 32 bits of
 * signals and thresholds are ever read, so their high halves are left as they fall.
 */
final class VectorWeighing {
  private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
  private static final int LANES = LONGS.length();

  private VectorWeighing() {}

  static void coarser(
      AdmScale scale, int band, long[] part, long[] signal, long[] neighbours, long[] extra) {
    int count = scale.x().count();
    long weight = scale.weight(band);
    int shift = scale.signalShift();
    long neighbourShare = scale.neighbourShare();
    long ownShare = scale.ownShare();
    long shareRounding = scale.shareRounding();
    int shareShift = scale.shareShift();
    for (int x = 0; x < count; x += LANES) {
      // At these scales a coefficient masks others in the format in which it is masked.
      LongVector masker =
          LongVector.fromArray(LONGS, part, x)
              .mul(weight)
              .add(half(shift))
              .lanewise(LSHR, shift)
              .reinterpretAsInts()
              .abs()
              .reinterpretAsLongs()
              .and(0xffff_ffffL);
      masker.intoArray(signal, x);
      LongVector around = masker.mul(neighbourShare).add(shareRounding).lanewise(LSHR, shareShift);
      LongVector here = masker.mul(ownShare).add(shareRounding).lanewise(LSHR, shareShift);
      LongVector.fromArray(LONGS, neighbours, x + 1).add(around).intoArray(neighbours, x + 1);
      LongVector.fromArray(LONGS, extra, x).add(here.sub(around)).intoArray(extra, x);
    }
  }
}
