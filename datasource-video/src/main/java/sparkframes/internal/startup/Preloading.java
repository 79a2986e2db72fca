package sparkframes.internal.startup;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.spark.rdd.RDDOperationScope;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.SessionConf;
import sparkframes.internal.decode.DecodedFrame;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.ffmpeg.FfmpegLibraries;
import sparkframes.internal.io.Background;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.nvdec.Nvdec;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.runtime.Tenant;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Workspace;

/**
 * Loads FFmpeg, opens the GPU and creates decoders while Spark starts or plans, rather than in the
 * first tasks. It is for a driver that runs the tasks itself.
 */
public final class Preloading implements Resource {
  private static final Logger LOG = LoggerFactory.getLogger(Preloading.class);

  /** A few tasks create their decoders as quickly as those could be created for them. */
  private static final int LEAST_READERS = 4;

  private static volatile @Nullable Preloading forQueries;

  private final Scope running = new Scope();
  private volatile boolean hasLoaded;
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

  /** Notes that the active session is about to run a query. */
  public static void noteQuery(BooleanSupplier callsFrameFunction) {
    Preloading preloading = forQueries;
    if (preloading != null && !preloading.hasLoaded && callsFrameFunction.getAsBoolean()) {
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
      FramesRuntime runtime = FramesRuntime.current();
      inBackground(() -> loadFfmpeg(conf));
      inBackground(() -> openGpu(runtime, conf));
      inBackground(Preloading::warmUpJson);
    }
  }

  private synchronized void stockDecoders(
      FramesConf conf, int count, Function<Workspace, VideoReader> sample) {
    if (!hasStocked) {
      hasStocked = true;
      FramesRuntime runtime = FramesRuntime.current();
      Background stocking = inBackground(() -> createDecoders(runtime, conf, count, sample));
      // It may be indexing a large file for a query that was cancelled.
      running.own(stocking::interrupt);
    }
  }

  private static void loadFfmpeg(FramesConf conf) {
    FfmpegLibraries.choose(conf);
    FfmpegLibraries.load();
  }

  private static void openGpu(FramesRuntime runtime, FramesConf conf) {
    try (Workspace workspace = runtime.open(conf, Tenant.CALLER)) {
      nvdecOf(workspace).ifPresent(Nvdec::engineCount);
    }
  }

  /** Spark describes each stage in JSON, and Jackson's first use takes a third of a second. */
  private static void warmUpJson() {
    RDDOperationScope.fromJson(new RDDOperationScope("", Option.empty(), "").toJson());
  }

  /** Only decoding a picture tells which decoder a stream needs. */
  private static void createDecoders(
      FramesRuntime runtime, FramesConf conf, int count, Function<Workspace, VideoReader> sample) {
    try (Workspace workspace = runtime.open(conf, Tenant.CALLER)) {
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
  private Background inBackground(Runnable step) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    running.own(ended::join);
    return Background.start(
        "spark-frames-preload",
        () -> {
          try {
            step.run();
          } catch (RuntimeException | LinkageError e) {
            LOG.debug("Preparing for the first query failed.", e);
          } finally {
            ended.complete(true);
          }
        });
  }

  /** Waits for the steps, since a JVM can crash if it ends while a driver loads. */
  @Override
  public synchronized void close() {
    hasLoaded = true;
    hasStocked = true;
    running.close();
  }
}
