package sparkframes.internal.quality.vmaf;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.quality.MetricFormats;
import sparkframes.internal.quality.motion.MotionOptions;

/** The reference frames around one row's. A null ends the video, as does a change of format. */
final class Neighbours {
  private final Map<Integer, Frame> byPosition = new HashMap<>();

  /** The arguments {@code before} and {@code after} are named nearest first. */
  Neighbours(Arguments row, Frame current, List<String> before, List<String> after) {
    byPosition.put(0, current);
    add(row, current, before, -1);
    add(row, current, after, 1);
  }

  Pending<double[]> motion(MotionOptions options, Features features) {
    return Features.motion(
        options,
        byPosition::containsKey,
        (earlier, later) -> features.difference(at(earlier), at(later)));
  }

  private void add(Arguments row, Frame current, List<String> names, int direction) {
    int position = 0;
    for (String name : names) {
      if (!row.has(name)
          || !MetricFormats.haveSameLayout(row.frame(name).format(), current.format())) {
        return;
      }
      position += direction;
      byPosition.put(position, row.frame(name));
    }
  }

  private Frame at(int position) {
    return Objects.requireNonNull(byPosition.get(position));
  }
}
