package sparkframes.internal.decode;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.demux.Crop;
import sparkframes.internal.demux.Orientation;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.index.Presentation;
import sparkframes.internal.io.Background;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.value.Frame;
import sparkframes.internal.workspace.Counter;

/** A background thread that decodes one range of frames after another into its queue. */
final class DecodeThread implements FrameSink, Resource {
  /** How long the thread gets to stop by itself before it is interrupted, in case a read hangs. */
  private static final long PATIENCE_MILLIS = 200;

  private final ReadContext context;
  private final DecodeQueue queue;
  private final Scope whileRunning = new Scope();
  private final Scope untilClosed = new Scope();
  private final @Nullable GpuStream stream;
  private @Nullable Background background;
  private long workingSince;

  /** Where it decodes on the device, it has a GPU stream of its own. */
  DecodeThread(ReadContext context, long queueBytes) {
    this.context = context;
    queue = untilClosed.own(new DecodeQueue(queueBytes));
    stream =
        context.policy().usesDevice()
            ? whileRunning.own(context.workspace().stream().orElseThrow().fork())
            : null;
    context.policy().engines().ifPresent(it -> whileRunning.own(it.enter()));
  }

  DecodeQueue queue() {
    return queue;
  }

  /** Keeps a resource, such as a loan of memory, open until this is closed. */
  void keep(Resource resource) {
    untilClosed.own(resource);
  }

  /** Decodes the first range, and then those that {@code nextRange} gives it. */
  void start(DecodeRange first, Function<DecodeThread, Optional<DecodeRange>> nextRange) {
    background = Background.start("spark-frames-decode", () -> work(first, nextRange));
  }

  /** Whether it has stopped, and all that it decoded has been taken. */
  boolean isSpent() {
    return background != null && background.hasEnded() && queue.isEmpty();
  }

  private void work(DecodeRange first, Function<DecodeThread, Optional<DecodeRange>> nextRange) {
    workingSince = System.nanoTime();
    try {
      try (whileRunning;
          RangeDecoder decoder = new RangeDecoder(context, this, stream)) {
        Optional<DecodeRange> range = Optional.of(first);
        while (range.isPresent()) {
          decoder.decode(range.get());
          range = nextRange.apply(this);
          if (range.isPresent()) {
            put(new DecodeQueue.EndOfRange());
          }
        }
      }
      // The last range ends only now, with the decoder back in its cache, so that the task's next
      // file can reuse it.
      put(new DecodeQueue.EndOfRange());
    } catch (RuntimeException | Error e) {
      Thread.interrupted();
      queue.put(new DecodeQueue.Failed(e));
    }
  }

  @Override
  public void frame(int number, DecodedPicture decoded) {
    context.counters().add(Counter.DECODED_BYTES, decoded.frame().format().sizeBytes());
    DecodeQueue.Ready ready;
    try (Scope onFailure = new Scope()) {
      Frame frame = onFailure.own(reframe(decoded));
      ready =
          new DecodeQueue.Ready(
              number,
              frame,
              decoded.header(),
              stream != null && frame.isOnDevice() ? stream.mark() : null);
      onFailure.keepAll();
    }
    put(ready);
  }

  @Override
  public void damage(int frame, String cause) {
    put(new DecodeQueue.Damaged(new Damage(context.source().name(), frame, cause)));
  }

  @Override
  public void throwIfClosed() {
    if (queue.isClosed()) {
      throw new CancellationException("The reader was closed.");
    }
  }

  /** The {@link Deinterlacer} needs the fields as rows, so it turns its frames itself. */
  private Frame reframe(DecodedPicture stored) {
    try (stored) {
      Presentation presentation = context.presentation();
      Crop crop = presentation.cropOf(stored.header());
      Orientation orientation =
          presentation.options().deinterlaces()
              ? Orientation.UPRIGHT
              : presentation.orientationOf(stored.header());
      return stream != null && stored.frame().isOnDevice()
          ? Reframing.onDevice(stream, stored.frame(), crop, orientation)
          : Reframing.onHost(context.workspace(), stored.frame(), crop, orientation);
    }
  }

  private void put(DecodeQueue.Item item) {
    context.counters().add(Counter.DECODE_TIME, System.nanoTime() - workingSince);
    try (Resource waiting = context.policy().engines().map(EngineLoad::waitForTask).orElse(null)) {
      queue.put(item);
    }
    workingSince = System.nanoTime();
  }

  /** Tells the thread to stop, without waiting for it. */
  void stop() {
    queue.close();
  }

  /** Waits for the thread to end, since the memory that it uses is taken back right afterwards. */
  @Override
  public void close() {
    try (untilClosed) {
      stop();
    } finally {
      if (background == null) {
        whileRunning.close();
      } else {
        awaitEnd(background);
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
