package sparkframes.internal.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.decode.DecodedFrame;
import sparkframes.internal.decode.ReadOptions;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Counter;
import sparkframes.internal.runtime.Counters;
import sparkframes.internal.runtime.Workspace;
import sparkframes.internal.runtime.Workspaces;

/**
 * The reader's speed without Spark, from one task, from many, and for two videos side by side.
 * Settings are taken from system properties.
 */
public final class DecodeBenchmark {
  private final FramesConf conf = FramesConf.from(System::getProperty);
  private final VideoSource source;
  private final VideoIndex index;

  private DecodeBenchmark(String video) {
    source = VideoSource.file(new Path(video), new Configuration());
    index = VideoIndex.of(source, OptionalInt.empty(), new Counters());
  }

  /** Takes the path of a video with many GOPs. */
  public static void main(String[] arguments) {
    DecodeBenchmark benchmark = new DecodeBenchmark(arguments[0]);
    int cores = Runtime.getRuntime().availableProcessors();
    benchmark.measure("warm-up", cores, 1);
    benchmark.measure("a split for each core", cores, 1);
    benchmark.measure("one task", 1, 1);
    benchmark.measure("one task, two videos", 1, 2);
    benchmark.measure("two tasks", 2, 1);
  }

  private void measure(String name, int tasks, int videos) {
    int[] starts = index.splitPoints();
    ObjIntConsumer<Workspace> split =
        (workspace, task) -> {
          int next = (task + 1) * starts.length / tasks;
          int end = next < starts.length ? starts[next] : index.frameCount();
          read(
              workspace,
              FrameSelection.range(index, starts[task * starts.length / tasks], end),
              videos);
        };
    ExecutorService threads = Executors.newFixedThreadPool(tasks);
    long start = System.nanoTime();
    List<CompletableFuture<Counters>> running =
        IntStream.range(0, tasks)
            .mapToObj(task -> CompletableFuture.supplyAsync(() -> run(split, task), threads))
            .toList();
    threads.shutdown();
    Counters sum = new Counters();
    for (CompletableFuture<Counters> task : running) {
      Arrays.stream(Counter.values()).forEach(it -> sum.add(it, task.join().get(it)));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    System.out.printf(
        Locale.ROOT,
        "%-24s %6.0f frames/s  NVDEC %d, software %d, decoders created %d, device %d MiB%n",
        name,
        (double) index.frameCount() * videos / seconds,
        sum.get(Counter.FRAMES_NVDEC),
        sum.get(Counter.FRAMES_SOFTWARE),
        sum.get(Counter.DECODERS_CREATED),
        sum.get(Counter.PEAK_DEVICE_BYTES) >> 20);
  }

  private Counters run(ObjIntConsumer<Workspace> work, int task) {
    try (Workspace workspace = Workspaces.open(conf)) {
      work.accept(workspace, task);
      return workspace.counters();
    }
  }

  private void read(Workspace workspace, FrameSelection frames, int videos) {
    try (Scope open = new Scope()) {
      List<VideoReader> readers = new ArrayList<>();
      for (int video = 0; video < videos; video++) {
        readers.add(
            open.own(VideoReader.open(workspace, source, index, frames, ReadOptions.DEFAULTS)));
      }
      for (int left = frames.count(); left > 0; left--) {
        for (VideoReader reader : readers) {
          if (!(reader.next() instanceof DecodedFrame frame)) {
            throw new IllegalStateException(source.name() + " is damaged");
          }
          frame.close();
        }
      }
    }
  }
}
