package sparkframes.internal.ops.scene;

import static org.assertj.core.api.Assertions.assertThat;
import static sparkframes.internal.ops.scene.HsvRows.SHARE_BITS;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The fastest loops against the plain ones. */
class HsvRowsTest {
  private static final int LENGTH = 256;

  private final HsvRows plain = new HsvRows(LENGTH);
  private final HsvRows fastest = HsvRows.fastest(LENGTH);
  private final int[] expected = new int[LENGTH];
  private final int[] actual = new int[LENGTH];

  @Test
  void agreeOnTheHsvOfEveryColour() {
    int[] shares = new int[LENGTH];
    int[] black = new int[LENGTH];
    for (int greenAndBlue = 0; greenAndBlue < 1 << 16; greenAndBlue++) {
      int others = (greenAndBlue & 0xff) << SHARE_BITS | (greenAndBlue >> 8) << 2 * SHARE_BITS;
      Arrays.setAll(shares, red -> 4 * (others | red));
      plain.addToHsv(shares, black, expected);
      fastest.addToHsv(shares, black, actual);
      assertThat(Arrays.mismatch(actual, expected)).as("beside %x", greenAndBlue).isNegative();
    }
  }

  @Test
  void agreeOnBlendsAndDistances() {
    SplittableRandom random = new SplittableRandom(1);
    for (int rowWeight = 0; rowWeight <= LinearTaps.WEIGHT_ONE; rowWeight++) {
      int[] left = random.ints(LENGTH, 0, 1 << 24).toArray();
      int[] right = random.ints(LENGTH, 0, 1 << 24).toArray();
      int[] weights = random.ints(LENGTH, 0, LinearTaps.WEIGHT_ONE + 1).toArray();
      left[0] = 0xffffff;
      right[0] = 0xffffff;
      plain.blend(left, right, weights, rowWeight, expected);
      fastest.blend(left, right, weights, rowWeight, actual);
      assertThat(actual).isEqualTo(expected);
      assertThat(fastest.distance(left, right)).isEqualTo(plain.distance(left, right));
    }
  }
}
