package sparkframes.internal.quality.adm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sparkframes.internal.quality.adm.AdmScale.BANDS;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sparkframes.internal.quality.luma.RowFilters;
import sparkframes.internal.value.FrameFormat;

/** The finest scale's shortcuts, at values that pictures seldom reach. */
class FinestScaleTest {
  private static final int LARGEST_COEFFICIENT = 22_930;

  private final Random random = new Random(1);

  @BeforeEach
  void needsVectors() {
    assumeTrue(RowFilters.HAS_VECTORS, "There is no Vector API.");
  }

  /** Distorted details are one below, at and one above the reference in turn, and then random. */
  @ParameterizedTest
  @ValueSource(doubles = {1, 1.3, 100})
  void everyReferenceIsRestoredAsByDivision(double gainLimit) {
    int count = 2 * LARGEST_COEFFICIENT + 1;
    FinestRestoration restoration = new FinestRestoration(count, gainLimit);
    for (int turn = 0; turn < 4; turn++) {
      int[][] reference = new int[BANDS][count + RowFilters.SLACK];
      int[][] distorted = new int[BANDS][count + RowFilters.SLACK];
      int[][] expected = new int[BANDS][count];
      for (int x = 0; x < count; x++) {
        int value = x - LARGEST_COEFFICIENT;
        for (int band = 0; band < BANDS; band++) {
          reference[band][x] = value;
          distorted[band][x] =
              turn < 3
                  ? value + (turn + band) % 3 - 1
                  : random.nextInt(count) - LARGEST_COEFFICIENT;
        }
        boolean isEnhanced =
            PlainBandRows.isAligned(value, value, distorted[0][x], distorted[1][x]);
        for (int band = 0; band < BANDS; band++) {
          expected[band][x] =
              PlainBandRows.restored(value, distorted[band][x], isEnhanced, gainLimit);
        }
      }
      int[][] restored = new int[BANDS][count + RowFilters.SLACK];
      restoration.restore(reference, distorted, restored, new int[BANDS][count + RowFilters.SLACK]);
      for (int band = 0; band < BANDS; band++) {
        assertThat(Arrays.mismatch(restored[band], 0, count, expected[band], 0, count))
            .as("turn %d, band %d: the first wrong column", turn, band)
            .isEqualTo(-1);
      }
    }
  }

  @Test
  void cubesOfAnyIntsAddUpOverTheWidestRow() {
    BandAxis axis = BandAxis.of(0, FrameFormat.MAX_SIDE);
    AdmScale scale = new AdmScale(0, axis, axis, 1, 1);
    int length = axis.count() + RowFilters.SLACK;
    int[] signal = random.ints(length, 0, Integer.MAX_VALUE).toArray();
    int[] thresholds = random.ints(length).toArray();
    LongBandRows plain = new PlainBandRows(scale, 1);
    Arrays.setAll(plain.thresholds, x -> thresholds[x]);
    for (int band = 0; band < BANDS; band++) {
      assertThat(new FinestCubes(scale).aboveThresholds(band, signal, thresholds))
          .isEqualTo(
              plain.cubesAboveThresholds(band, Arrays.stream(signal).asLongStream().toArray()));
    }
  }
}
