package sparkframes.internal.scan.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitSizingTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 7, 16, 200})
  void slotsFinishTogetherEvenWhereCostsAreMisjudged(int slots) {
    Random random = new Random(slots);
    List<Double> pieces = random.doubles(slots * 40L, 0.5, 1.5).boxed().toList();
    List<List<Double>> groups = new SplitSizing(slots, 0, 1e9).group(pieces, cost -> cost);
    assertThat(groups.stream().flatMap(List::stream)).containsExactlyElementsOf(pieces);
    assertThat(groups).hasSizeLessThanOrEqualTo(6 * slots);

    PriorityQueue<Double> busyUntil = new PriorityQueue<>(Collections.nCopies(slots, 0.0));
    for (List<Double> group : groups) {
      double actualCost =
          group.stream().mapToDouble(cost -> cost).sum() * random.nextDouble(0.7, 1.3);
      busyUntil.add(busyUntil.remove() + actualCost);
    }
    double mean = busyUntil.stream().mapToDouble(time -> time).average().orElseThrow();
    assertThat(Collections.max(busyUntil)).isLessThan(mean * 1.1);
  }

  @Test
  void partitionsStayWithinTheirBounds() {
    List<Double> pieces = Collections.nCopies(100, 1.0);
    assertThat(new SplitSizing(16, 50, 1000).group(pieces, cost -> cost)).hasSize(2);
    assertThat(new SplitSizing(1, 1, 10).group(pieces, cost -> cost)).hasSize(10);
  }
}
