package sparkframes.internal.ops.convolve;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.Settings.ConvolutionChoice;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Marker;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Counter;
import sparkframes.internal.runtime.Counters;

/**
 * Picks a convolution algorithm by timing real batches, for all tasks on one device.
 *
 * <p>Every algorithm gives the same bytes, so a trial is the batch's own work, done another way.
 * Its markers are read by a later batch once they have been reached, so nothing waits. What trials
 * lose against the favourite is paid from an allowance that ordinary batches earn, which bounds
 * tuning however many shapes there are. Trials never stop, so a choice follows the pipeline's load.
 */
public final class Tuner implements Resource {
  static final int MAX_SHAPES = 512;

  /** The share of convolution time that may go to tuning. */
  private static final double ALLOWANCE = 0.025;

  /** Long runs do not save up for a burst of trials. */
  private static final double MAX_CREDIT_MICROS = 20_000;

  /** The host's time for two markers and for reading them. */
  private static final double TIMING_MICROS = 5;

  /** An algorithm that is expected to take this many times the favourite's time is not tried. */
  private static final double HOPELESS = 4;

  /** Timings kept for an algorithm. Other streams only ever add time, so the least one counts. */
  private static final int TIMINGS = 3;

  /** Batches between timings, once every candidate has all of its own. */
  private static final int RECHECK_BATCHES = 64;

  private static final int MAX_UNREAD = 32;

  /** All that the best algorithm depends on, with the sizes rounded up to powers of two. */
  record Shape(
      PixelFormat format,
      int width,
      int height,
      int frames,
      int kernelWidth,
      int kernelHeight,
      Weights.Sum sum,
      Set<ConvolutionChoice> candidates) {
    static Shape of(
        FrameFormat format, int frames, Weights weights, Set<ConvolutionChoice> candidates) {
      return new Shape(
          format.pixelFormat(),
          roundUp(format.width()),
          roundUp(format.height()),
          roundUp(frames),
          weights.width(),
          weights.height(),
          weights.sum(),
          EnumSet.copyOf(candidates));
    }

    private static int roundUp(int size) {
      return Integer.highestOneBit(2 * size - 1);
    }
  }

  /** One algorithm's latest times on a shape, over its estimates, since sizes differ in a shape. */
  private static final class History {
    final Deque<Double> ratios = new ArrayDeque<>();
    int started;
    long lastStartedAt;

    double expectedMicros(double estimate) {
      return ratios.isEmpty() ? estimate : estimate * Collections.min(ratios);
    }
  }

  private static final class Entry {
    final Map<ConvolutionChoice, History> histories = new EnumMap<>(ConvolutionChoice.class);
    long batches;
    long lastTimedAt;

    History of(ConvolutionChoice algorithm) {
      return histories.computeIfAbsent(algorithm, unused -> new History());
    }
  }

  /** A batch to time. The favourite's time is NaN where the batch runs the favourite itself. */
  private record Trial(History history, double estimate, double favouriteMicros, double charged) {}

  private record Decision(ConvolutionChoice algorithm, @Nullable Trial trial) {}

  private record Timing(Trial trial, Marker start, Marker end) implements Resource {
    @Override
    public void close() {
      try (start) {
        end.close();
      }
    }
  }

  private final RecentlyUsed<Shape, Entry> entries = new RecentlyUsed<>(MAX_SHAPES);
  private final List<Timing> unread = new ArrayList<>();
  private double creditMicros;
  private double spentMicros;

  public static Tuner of(Gpu gpu) {
    return gpu.shared(Tuner.class, Tuner::new);
  }

  /** Time that tuning has cost so far: the timing itself, and what trials lost to favourites. */
  public synchronized double spentMicros() {
    return spentMicros;
  }

  /** Launches one of the algorithms in {@code estimates}, which are in microseconds. */
  void run(
      GpuStream stream,
      Counters counters,
      Shape shape,
      Map<ConvolutionChoice, Double> estimates,
      Consumer<ConvolutionChoice> launch) {
    readFinished(stream);
    Decision decision = decide(counters, shape, estimates);
    Trial trial = decision.trial;
    if (trial == null) {
      launch.accept(decision.algorithm);
      return;
    }
    try (Scope markers = new Scope()) {
      Marker start = markers.own(stream.markWithTime());
      launch.accept(decision.algorithm);
      Timing timing = new Timing(trial, start, markers.own(stream.markWithTime()));
      synchronized (this) {
        unread.add(timing);
      }
      markers.keepAll();
    }
  }

  private synchronized Decision decide(
      Counters counters, Shape shape, Map<ConvolutionChoice, Double> estimates) {
    Entry entry = entries.get(shape, unused -> new Entry());
    counters.increment(entry.batches++ == 0 ? Counter.TUNER_MISSES : Counter.TUNER_HITS);
    Map<ConvolutionChoice, Double> expected = new EnumMap<>(estimates);
    expected.replaceAll((algorithm, estimate) -> entry.of(algorithm).expectedMicros(estimate));
    // An algorithm wins on timings alone; before there are any, the best estimate does.
    ConvolutionChoice favourite =
        Collections.min(
            expected.keySet(),
            Comparator.comparing(
                    (ConvolutionChoice algorithm) -> entry.of(algorithm).ratios.size() < TIMINGS)
                .thenComparing(
                    algorithm ->
                        entry.of(algorithm).ratios.size() < TIMINGS
                            ? estimates.get(algorithm)
                            : expected.get(algorithm)));
    double favouriteMicros = Objects.requireNonNull(expected.get(favourite));
    creditMicros = Math.min(MAX_CREDIT_MICROS, creditMicros + ALLOWANCE * favouriteMicros);

    ConvolutionChoice next = nextToTime(entry, favourite, estimates, expected);
    if (next == null || unread.size() >= MAX_UNREAD) {
      return new Decision(favourite, null);
    }
    double loss = Math.max(0, Objects.requireNonNull(expected.get(next)) - favouriteMicros);
    if (creditMicros < Math.min(MAX_CREDIT_MICROS, loss + TIMING_MICROS)) {
      return new Decision(favourite, null);
    }
    charge(loss + TIMING_MICROS);
    History history = entry.of(next);
    history.started++;
    history.lastStartedAt = entry.batches;
    entry.lastTimedAt = entry.batches;
    double estimate = Objects.requireNonNull(estimates.get(next));
    return new Decision(
        next, new Trial(history, estimate, next == favourite ? Double.NaN : favouriteMicros, loss));
  }

  /** The favourite, then its rivals from the most promising, then in time the longest unchecked. */
  private static @Nullable ConvolutionChoice nextToTime(
      Entry entry,
      ConvolutionChoice favourite,
      Map<ConvolutionChoice, Double> estimates,
      Map<ConvolutionChoice, Double> expected) {
    if (entry.of(favourite).started < TIMINGS) {
      return favourite;
    }
    double limit = HOPELESS * Objects.requireNonNull(estimates.get(favourite));
    double measuredLimit = HOPELESS * Objects.requireNonNull(expected.get(favourite));
    ConvolutionChoice untimed = null;
    ConvolutionChoice stalest = favourite;
    double untimedMicros = Double.POSITIVE_INFINITY;
    for (ConvolutionChoice algorithm : estimates.keySet()) {
      History history = entry.of(algorithm);
      double micros = Objects.requireNonNull(expected.get(algorithm));
      if (Objects.requireNonNull(estimates.get(algorithm)) > limit && micros > measuredLimit) {
        continue;
      }
      if (history.started < TIMINGS && micros < untimedMicros) {
        untimed = algorithm;
        untimedMicros = micros;
      }
      if (history.lastStartedAt < entry.of(stalest).lastStartedAt) {
        stalest = algorithm;
      }
    }
    if (untimed != null) {
      return untimed;
    }
    return entry.batches - entry.lastTimedAt >= RECHECK_BATCHES ? stalest : null;
  }

  private synchronized void readFinished(GpuStream stream) {
    while (!unread.isEmpty() && unread.get(0).end.isReached()) {
      try (Timing timing = unread.remove(0)) {
        double micros = 1000 * stream.elapsedMillis(timing.start, timing.end);
        Trial trial = timing.trial;
        trial.history.ratios.addLast(micros / trial.estimate);
        if (trial.history.ratios.size() > TIMINGS) {
          trial.history.ratios.removeFirst();
        }
        if (!Double.isNaN(trial.favouriteMicros)) {
          charge(Math.max(0, micros - trial.favouriteMicros) - trial.charged);
        }
      }
    }
  }

  private void charge(double micros) {
    creditMicros -= micros;
    spentMicros += micros;
  }

  @Override
  public synchronized void close() {
    try (Scope markers = new Scope()) {
      unread.forEach(markers::own);
      unread.clear();
    }
  }
}
