package sparkframes.internal.startup;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.spark.rdd.RDDOperationScope;
import org.jspecify.annotations.Nullable;
import scala.Option;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.SessionConf;
import sparkframes.internal.decode.DecodedFrame;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.ffmpeg.FfmpegLibraries;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.nvdec.Nvdec;
import sparkframes.internal.runtime.Workspaces;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Workspace;

/**
 * Loads FFmpeg, opens the GPU and creates decoders while Spark starts or plans, rather than in the
 * first tasks. It is for a driver that runs the tasks itself.
 */
public final class Preloading implements Resource {
  /** A few tasks create their decoders as quickly as those could be created for them. */
  private static final int LEAST_READERS = 4;

  private static volatile @Nullable Preloading forQueries;

  private final Scope running = new Scope();
  private boolean hasLoaded;
  private boolean hasStocked;

  private Preloading() {}

  /** Loads FFmpeg and opens the GPU now. */
  public static Preloading start(FramesConf conf) {
    Preloading preloading = new Preloading();
    preloading.load(conf);
    return preloading;
  }

  /**
   * Waits for the first query that needs something. A program that never touches a frame thus
   * leaves the GPU alone, and one that does has made its settings.
   */
  public static Preloading startWithFirstQuery() {
    Preloading preloading = new Preloading();
    forQueries = preloading;
    return preloading;
  }

  /** Notes that the active session is analysing a call of a frame function. */
  public static void noteFrameFunction() {
    Preloading preloading = forQueries;
    if (preloading != null) {
      preloading.load(SessionConf.current());
    }
  }

  /** Notes that so many readers will soon run at once, on videos like that of {@code sample}. */
  public static void noteReaders(
      FramesConf conf, int readers, Function<Workspace, VideoReader> sample) {
    Preloading preloading = forQueries;
    if (preloading != null && readers >= LEAST_READERS) {
      preloading.stockDecoders(conf, readers, sample);
    }
  }

  private synchronized void load(FramesConf conf) {
    if (!hasLoaded) {
      hasLoaded = true;
      inBackground(() -> loadFfmpeg(conf));
      inBackground(() -> openGpu(conf));
      inBackground(Preloading::warmUpJson);
    }
  }

  private synchronized void stockDecoders(
      FramesConf conf, int count, Function<Workspace, VideoReader> sample) {
    if (!hasStocked) {
      hasStocked = true;
      inBackground(() -> createDecoders(conf, count, sample));
    }
  }

  private static void loadFfmpeg(FramesConf conf) {
    FfmpegLibraries.choose(conf);
    FfmpegLibraries.load();
  }

  private static void openGpu(FramesConf conf) {
    try (Workspace workspace = Workspaces.open(conf)) {
      nvdecOf(workspace).ifPresent(Nvdec::engineCount);
    }
  }

  /** Spark describes each stage in JSON, and Jackson's first use takes a third of a second. */
  private static void warmUpJson() {
    RDDOperationScope.fromJson(new RDDOperationScope("", Option.empty(), "").toJson());
  }

  /** Only decoding a picture tells which decoder a stream needs. */
  private static void createDecoders(
      FramesConf conf, int count, Function<Workspace, VideoReader> sample) {
    try (Workspace workspace = Workspaces.open(conf)) {
      Optional<Nvdec> nvdec = nvdecOf(workspace);
      if (nvdec.isPresent()) {
        try (VideoReader reader = sample.apply(workspace)) {
          while (reader.next() instanceof DecodedFrame frame) {
            frame.close();
          }
        }
        if (workspace.counters().get(Counter.DECODERS_CREATED) > 0) {
          nvdec.get().stockLikeLatest(count);
        }
      }
    }
  }

  private static Optional<Nvdec> nvdecOf(Workspace workspace) {
    return workspace.stream().flatMap(stream -> Nvdec.of(stream.gpu()));
  }

  /** A step that fails will fail again in the task that needs it, which reports that. */
  private void inBackground(Runnable step) {
    CompletableFuture<Boolean> ending =
        CompletableFuture.runAsync(step, job -> new Thread(job, "spark-frames-preload").start())
            .handle((unused, failure) -> failure == null);
    running.own(ending::join);
  }

  /** Waits for the steps, since a JVM can crash if it ends while a driver loads. */
  @Override
  public synchronized void close() {
    hasLoaded = true;
    hasStocked = true;
    running.close();
  }
}
