package sparkframes.internal.ops.convolve;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.Settings.ConvolutionChoice;

/** What the {@link Tuner} has seen of each algorithm on one shape. Its lock guards this. */
final class ShapeTimings {
  /** Timings kept for an algorithm. Other streams only ever add time, so the least one counts. */
  private static final int KEPT = 3;

  /** Batches between timings, once every candidate has had its first ones. */
  private static final int RECHECK_BATCHES = 64;

  /** An algorithm that should take this many times the favourite's time is not tried. */
  private static final double HOPELESS = 3;

  /** One algorithm's record. Times are relative to its estimates, as sizes differ in a shape. */
  final class Candidate {
    private final ConvolutionChoice algorithm;
    private final Deque<Double> ratios = new ArrayDeque<>();
    private double ratio = 1;
    private double estimate;
    private int timesStarted;
    private long lastStartedAt;

    private Candidate(ConvolutionChoice algorithm) {
      this.algorithm = algorithm;
    }

    ConvolutionChoice algorithm() {
      return algorithm;
    }

    /** For the current batch, before any timing. */
    double estimatedMicros() {
      return estimate;
    }

    /** For the current batch. */
    double expectedMicros() {
      return estimate * ratio;
    }

    void startTiming() {
      timesStarted++;
      lastStartedAt = batches;
      lastTimedAt = batches;
    }

    void record(double micros, double estimatedMicros) {
      ratios.addLast(micros / estimatedMicros);
      if (ratios.size() > KEPT) {
        ratios.removeFirst();
      }
      ratio = Collections.min(ratios);
    }

    /** An algorithm wins on timings alone; until one has enough, the best estimate does. */
    private boolean beats(Candidate other) {
      if (isProven() != other.isProven()) {
        return isProven();
      }
      return isProven() ? expectedMicros() < other.expectedMicros() : estimate < other.estimate;
    }

    private boolean isProven() {
      return ratios.size() == KEPT;
    }

    private boolean isHopelessAgainst(Candidate favourite) {
      return estimate > HOPELESS * favourite.estimate
          && expectedMicros() > HOPELESS * favourite.expectedMicros();
    }
  }

  private final List<Candidate> candidates = new ArrayList<>();
  private long batches;
  private long lastTimedAt;

  ShapeTimings(Set<ConvolutionChoice> algorithms) {
    algorithms.forEach(algorithm -> candidates.add(new Candidate(algorithm)));
  }

  boolean isNew() {
    return batches == 0;
  }

  /** Moves on to a batch with these estimates, and gives the best algorithm known for it. */
  Candidate startBatch(Map<ConvolutionChoice, Double> estimates) {
    batches++;
    Candidate favourite = candidates.get(0);
    for (Candidate candidate : candidates) {
      candidate.estimate = Objects.requireNonNull(estimates.get(candidate.algorithm));
      if (candidate.beats(favourite)) {
        favourite = candidate;
      }
    }
    return favourite;
  }

  /**
   * The favourite, then its rivals from the most promising, then at times the longest unchecked.
   */
  @Nullable Candidate nextToTime(Candidate favourite) {
    if (favourite.timesStarted < KEPT) {
      return favourite;
    }
    Candidate promising = null;
    Candidate stalest = favourite;
    for (Candidate rival : candidates) {
      if (rival.isHopelessAgainst(favourite)) {
        continue;
      }
      if (rival.timesStarted < KEPT && (promising == null || rival.estimate < promising.estimate)) {
        promising = rival;
      }
      if (rival.lastStartedAt < stalest.lastStartedAt) {
        stalest = rival;
      }
    }
    if (promising != null) {
      return promising;
    }
    return batches - lastTimedAt >= RECHECK_BATCHES ? stalest : null;
  }
}
