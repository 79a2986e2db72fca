package sparkframes.internal.decode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.index.Gops;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Workspace;

/**
 * Shares a reader's runs among lanes, and gives their results in order. It starts with one lane.
 * More join only while the task has to wait for frames and engines stand idle, and leave when other
 * tasks need the engines, so a stage with many tasks creates no more decoders than it has readers.
 */
final class Lanes implements Resource {
  /** A hardware run is at least this long, which hides the pause between two runs. */
  private static final int RUN_FRAMES = 48;

  /** By then the other tasks of a stage have opened their readers too. */
  private static final long SETTLING_NANOS = 30_000_000;

  /** To gain time, a lane must hold the run that it decodes while earlier ones are being taken. */
  private static final long MOST_BYTES_AHEAD = 1L << 30;

  /** Frames on their way to the queue, which wait for a later picture or are being turned. */
  private static final int FRAMES_IN_PASSAGE = 4;

  private static final int LEAST_QUEUED_FRAMES = 2;
  private static final int MOST_QUEUED_FRAMES = 64;
  private static final int MOST_QUEUED_SOFTWARE_FRAMES = 8;
  private static final long POLL_MILLIS = 10;

  private final Reading reading;
  private final Gops gops;
  private final Optional<Engines> engines;
  private final List<Lane> lanes = new ArrayList<>();
  private final long openedAt = System.nanoTime();

  /** The lane of each run that has been handed out and not yet taken to its end. */
  private final Deque<Lane> turns = new ArrayDeque<>();

  private int unclaimedFrame;
  private boolean closed;

  Lanes(Reading reading) {
    this.reading = reading;
    this.gops = reading.index().gops();
    this.engines = reading.policy().engines();
  }

  /** The device memory that one lane needs. */
  static long leastDeviceBytes(Workspace workspace, VideoIndex index, DecoderPolicy policy) {
    if (policy.engines().isEmpty()) {
      return 0;
    }
    int frameBytes = index.facts().format().sizeBytes();
    return workingBytes(policy, frameBytes)
        + queueBytes(workspace.batchBytes(), frameBytes, MOST_QUEUED_FRAMES);
  }

  /** The host memory that a lane needs to decode in software. */
  static long leastHostBytes(Workspace workspace, VideoIndex index) {
    int frameBytes = index.facts().format().sizeBytes();
    return (long) FRAMES_IN_PASSAGE * frameBytes
        + queueBytes(workspace.hostBatchBytes(), frameBytes, MOST_QUEUED_SOFTWARE_FRAMES);
  }

  /** Takes the task's turn under the memory cap, which is for its own thread to wait for. */
  void start() {
    Workspace workspace = reading.workspace();
    int frameBytes = reading.firstFormat().sizeBytes();
    long queueBytes;
    if (engines.isPresent()) {
      workspace.reserveDevice(leastDeviceBytes(workspace, reading.index(), reading.policy()));
      queueBytes = queueBytes(workspace.batchBytes(), frameBytes, MOST_QUEUED_FRAMES);
    } else {
      workspace.reserveHost(leastHostBytes(workspace, reading.index()));
      workspace.allocatePinned(1).close();
      queueBytes = queueBytes(workspace.hostBatchBytes(), frameBytes, MOST_QUEUED_SOFTWARE_FRAMES);
    }
    add(new Lane(reading, engines, queueBytes));
  }

  /** The next frame, damage or failure; null after the last. */
  LaneQueue.@Nullable Item take() {
    for (Lane lane = currentLane(); lane != null; lane = currentLane()) {
      LaneQueue.Item item = lane.queue().poll(0);
      if (item == null) {
        reading.workspace().throwIfCancelled();
        lane.throwIfClosed();
        engines.ifPresent(this::addLaneIfItHelps);
        item = lane.queue().poll(POLL_MILLIS);
      }
      if (item instanceof LaneQueue.EndOfRun) {
        endTurn();
      } else if (item != null) {
        return item;
      }
    }
    return null;
  }

  private synchronized @Nullable Lane currentLane() {
    return turns.peek();
  }

  private synchronized void endTurn() {
    turns.remove();
  }

  /** A lane claims its next run before it ends the last, so no turn is left only at the end. */
  private synchronized Optional<Run> claim(Lane lane) {
    boolean isSpare = lanes.indexOf(lane) > 0 && engines.orElseThrow().room() < 0;
    if (closed || isSpare) {
      return Optional.empty();
    }
    Optional<Run> run = upcomingRun();
    if (run.isPresent()) {
      unclaimedFrame = run.get().lastFrame() + 1;
      turns.add(lane);
    }
    return run;
  }

  private Optional<Run> upcomingRun() {
    int enoughFrames = engines.isPresent() ? RUN_FRAMES : Integer.MAX_VALUE;
    return Run.next(gops, reading.wanted(), unclaimedFrame, enoughFrames);
  }

  private synchronized void add(Lane lane) {
    lanes.add(lane);
    Optional<Run> first = claim(lane);
    if (first.isPresent()) {
      lane.start(first.get(), this::claim);
    } else {
      lanes.remove(lane);
      lane.close();
    }
  }

  private synchronized void addLaneIfItHelps(Engines shared) {
    if (closed || shared.room() <= 0 || System.nanoTime() - openedAt < SETTLING_NANOS) {
      return;
    }
    Optional<Run> run = upcomingRun();
    if (run.isEmpty() || !isWorthALane()) {
      return;
    }
    List<Lane> spent = lanes.stream().skip(1).filter(Lane::isSpent).toList();
    lanes.removeAll(spent);
    spent.forEach(Lane::close);

    int frameBytes = reading.firstFormat().sizeBytes();
    long frames =
        reading.wanted().within(run.get().firstFrame(), run.get().lastFrame() + 1L).count();
    long aheadBytes =
        Math.min(MOST_BYTES_AHEAD, LaneQueue.bytesFor(frames + frames / 4 + 2, frameBytes));
    // The first lane will have to run ahead of the others too.
    long neededBytes =
        workingBytes(reading.policy(), frameBytes) + aheadBytes * (lanes.size() == 1 ? 2 : 1);
    Optional<Resource> loan = reading.workspace().borrowDevice(neededBytes);
    if (loan.isPresent()) {
      try (Scope onFailure = new Scope()) {
        onFailure.own(loan.get());
        lanes.get(0).queue().raiseLimit(aheadBytes);
        Lane lane = new Lane(reading, engines, aheadBytes);
        lane.keep(loan.get());
        add(lane);
        onFailure.keepAll();
      }
    }
  }

  /** A new decoder can take as long to create as a hundred frames to decode. */
  private boolean isWorthALane() {
    int remaining = reading.wanted().previous(reading.index().frameCount()) - unclaimedFrame;
    return remaining >= RUN_FRAMES * lanes.size();
  }

  private static long workingBytes(DecoderPolicy policy, int frameBytes) {
    return policy.decoderBytes() + (long) FRAMES_IN_PASSAGE * frameBytes;
  }

  private static long queueBytes(long batchBytes, int frameBytes, int mostFrames) {
    long frames = Math.max(LEAST_QUEUED_FRAMES, Math.min(mostFrames, batchBytes / frameBytes));
    return LaneQueue.bytesFor(frames, frameBytes);
  }

  @Override
  public void close() {
    try (Scope all = new Scope()) {
      synchronized (this) {
        closed = true;
        lanes.forEach(all::own);
        lanes.forEach(Lane::stop);
      }
    }
  }
}
