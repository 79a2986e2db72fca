package sparkframes.internal.decode;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.io.Background;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Counter;

/** A thread that decodes one run after another into its queue. */
final class Lane implements Delivery, Resource {
  /** How long a lane gets to stop by itself before a read that hangs is interrupted. */
  private static final long PATIENCE_MILLIS = 200;

  private final Reading reading;
  private final LaneQueue queue;
  private final Scope whileRunning = new Scope();
  private final Scope untilClosed = new Scope();
  private final @Nullable GpuStream stream;
  private @Nullable Background thread;
  private long workingSince;

  /** With engines, it decodes on them, on a stream of its own. */
  Lane(Reading reading, Optional<Engines> engines, long queueBytes) {
    this.reading = reading;
    queue = untilClosed.own(new LaneQueue(queueBytes));
    stream =
        engines.isEmpty()
            ? null
            : whileRunning.own(reading.workspace().stream().orElseThrow().fork());
    engines.ifPresent(it -> whileRunning.own(it.enter()));
  }

  LaneQueue queue() {
    return queue;
  }

  /** Ties something, such as a loan of memory, to this lane's queue. */
  void keep(Resource resource) {
    untilClosed.own(resource);
  }

  /** Decodes the first run, and then those that {@code nextRun} gives it. */
  void start(Run first, Function<Lane, Optional<Run>> nextRun) {
    thread = Background.start("spark-frames-decode", () -> work(first, nextRun));
  }

  /** Whether it has stopped, and all that it decoded has been taken. */
  boolean isSpent() {
    return thread != null && thread.hasEnded() && queue.isEmpty();
  }

  private void work(Run first, Function<Lane, Optional<Run>> nextRun) {
    workingSince = System.nanoTime();
    try {
      try (whileRunning;
          RunDecoder decoder = new RunDecoder(reading, this, stream)) {
        Optional<Run> run = Optional.of(first);
        while (run.isPresent()) {
          decoder.decode(run.get());
          run = nextRun.apply(this);
          if (run.isPresent()) {
            put(new LaneQueue.EndOfRun());
          }
        }
      }
      // Last, so that the decoder is back in its cache before the task opens the next file.
      put(new LaneQueue.EndOfRun());
    } catch (RuntimeException | Error e) {
      Thread.interrupted();
      queue.put(new LaneQueue.Failed(e));
    }
  }

  @Override
  public void frame(int number, Frame decoded) {
    reading.counters().add(Counter.DECODED_BYTES, decoded.format().sizeBytes());
    LaneQueue.Ready ready;
    try (Scope onFailure = new Scope()) {
      Frame frame = onFailure.own(turn(decoded));
      ready =
          new LaneQueue.Ready(
              number, frame, stream != null && frame.isOnDevice() ? stream.mark() : null);
      onFailure.keepAll();
    }
    put(ready);
  }

  @Override
  public void damage(int frame, String cause) {
    put(new LaneQueue.Damaged(new Damage(reading.source().name(), frame, cause)));
  }

  @Override
  public void throwIfClosed() {
    if (queue.isClosed()) {
      throw new CancellationException("The reader was closed.");
    }
  }

  private Frame turn(Frame stored) {
    if (!reading.orientation().changesPixels()) {
      return stored;
    }
    try (stored) {
      return stream != null && stored.isOnDevice()
          ? Turning.onDevice(stream, stored, reading.orientation())
          : Turning.onHost(reading.workspace(), stored, reading.orientation());
    }
  }

  private void put(LaneQueue.Item item) {
    reading.counters().add(Counter.DECODE_TIME, System.nanoTime() - workingSince);
    queue.put(item);
    workingSince = System.nanoTime();
  }

  /** Tells the thread to stop, without waiting for it. */
  void stop() {
    queue.close();
  }

  /** Returns only when its work has ended, since the task's memory is taken back next. */
  @Override
  public void close() {
    try (untilClosed) {
      stop();
    } finally {
      if (thread == null) {
        whileRunning.close();
      } else {
        awaitEnd(thread);
      }
    }
  }

  private static void awaitEnd(Background ending) {
    boolean interrupted = false;
    while (!ending.hasEnded()) {
      try {
        ending.awaitEnd(PATIENCE_MILLIS);
        ending.interrupt();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
