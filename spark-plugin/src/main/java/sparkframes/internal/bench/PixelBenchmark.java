package sparkframes.internal.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.frame.ColorTags;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.VectorApi;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Marker;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.ops.geometry.FrameRotate;
import sparkframes.internal.ops.pixel.Pipeline;
import sparkframes.internal.ops.pixel.PipelineFunction;
import sparkframes.internal.ops.resize.FrameResizing;
import sparkframes.internal.ops.resize.ResizeFilter;
import sparkframes.internal.ops.tensor.FrameToTensor;
import sparkframes.internal.ops.tonemap.FrameTonemap;
import sparkframes.internal.runtime.Workspace;
import sparkframes.internal.runtime.Workspaces;

/**
 * Times conversions and fused chains on 1080p frames that are already where they run. On a GPU it
 * also gives each one's bytes, read and written, as a share of what a device copy moves.
 */
public final class PixelBenchmark {
  private static final int WIDTH = 1920;
  private static final int HEIGHT = 1080;
  private static final int ROUNDS = 9;
  private static final int DEVICE_BATCH = 32;
  private static final int DEVICE_REPEATS = 8;

  private record Case(String name, String source, UnaryOperator<Pipeline> plan) {}

  private PixelBenchmark() {}

  /** An argument keeps only the cases whose names contain it. */
  public static void main(String[] arguments) {
    try (Workspace workspace = Workspaces.open(FramesConf.DEFAULTS)) {
      Optional<GpuStream> stream = workspace.stream();
      double copyRate = stream.map(PixelBenchmark::copyBytesPerSecond).orElse(0.0);
      System.out.println(
          stream
              .map(gpu -> "%s, copy %.0f GB/s".formatted(gpu.gpu().name(), copyRate / 1e9))
              .orElse(VectorApi.isAvailable() ? "One CPU core" : "One CPU core, no Vector API"));
      for (Case job : cases()) {
        if (arguments.length == 0 || job.name().contains(arguments[0])) {
          report(workspace, job, copyRate);
        }
      }
    }
  }

  private static List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (String target : List.of("rgb24", "rgba", "gray", "gbrpf32le", "yuv420p10le", "yuv444p")) {
      cases.add(conversion("yuv420p", target));
    }
    for (String target : List.of("rgb24", "rgb48le", "yuv420p")) {
      cases.add(conversion("yuv420p10le", target));
    }
    for (String target : List.of("bgr24", "gray", "yuv420p")) {
      cases.add(conversion("rgb24", target));
    }
    cases.add(new Case("yuv420p to rgb24 224x224", "yuv420p", frames -> thumbnail(frames)));
    cases.add(
        new Case(
            "yuv420p to tensor 224x224",
            "yuv420p",
            frames -> call(new FrameToTensor(), thumbnail(frames), null, null, "chw")));
    cases.add(new Case("yuv420p to 224x224", "yuv420p", frames -> bicubic(frames, 224, 224)));
    cases.add(new Case("yuv420p to 1280x720", "yuv420p", frames -> bicubic(frames, 1280, 720)));
    cases.add(new Case("yuv420p to 3840x2160", "yuv420p", frames -> bicubic(frames, 3840, 2160)));
    cases.add(
        new Case("yuv420p rotated", "yuv420p", frames -> call(new FrameRotate(), frames, 90)));
    cases.add(
        new Case("PQ tone mapped", "yuv420p10le", frames -> call(new FrameTonemap(), frames)));
    return cases;
  }

  private static Case conversion(String source, String target) {
    return new Case(
        source + " to " + target,
        source,
        frames -> FrameConversions.convert(frames, PixelFormat.of(target)));
  }

  private static Pipeline thumbnail(Pipeline frames) {
    return bicubic(FrameConversions.convert(frames, PixelFormat.RGB24), 224, 224);
  }

  private static Pipeline bicubic(Pipeline frames, int width, int height) {
    return FrameResizing.resize(frames, width, height, ResizeFilter.BICUBIC);
  }

  private static Pipeline call(
      PipelineFunction function, Pipeline frames, @Nullable Object... others) {
    List<@Nullable Object> values = new ArrayList<>(Arrays.asList(others));
    values.add(0, null);
    return function.extend(frames, new Arguments(function.signature(), values));
  }

  private static void report(Workspace workspace, Case job, double copyRate) {
    ColorTags color = new ColorTags("bt2020nc", "tv", "smpte2084", "bt2020");
    FrameFormat format = new FrameFormat(WIDTH, HEIGHT, PixelFormat.of(job.source()), color);
    Optional<GpuStream> stream = workspace.stream();
    try (Scope scope = new Scope()) {
      Batch batch = scope.own(new Batch(workspace, stream.isPresent()));
      List<Frame> frames = batch.newFrames(format, stream.isPresent() ? DEVICE_BATCH : 4);
      frames.forEach(scope::own);
      Buffer noise = scope.own(noise(workspace, format));
      for (Frame frame : frames) {
        stream.ifPresentOrElse(
            device -> device.copy(noise, frame.pixels()),
            () -> frame.pixels().bytes().put(noise.bytes()));
      }
      Runnable work = () -> Pipeline.run(batch, frames, job.plan()).forEach(Frame::close);
      double seconds =
          stream.map(device -> deviceSeconds(device, work)).orElseGet(() -> hostSeconds(work))
              / frames.size();
      String line = "%-28s %10.1f us a frame".formatted(job.name(), seconds * 1e6);
      if (stream.isPresent()) {
        double rate = leastBytes(format, job.plan().apply(Pipeline.of(format)).format()) / seconds;
        line += " %6.0f GB/s %4.0f %% of copy".formatted(rate / 1e9, 100 * rate / copyRate);
      }
      System.out.println(line);
    }
  }

  /** Gray needs only the luma of a YUV frame. */
  private static double leastBytes(FrameFormat from, FrameFormat to) {
    boolean readsLuma = to.pixelFormat().family() == PixelFormat.Family.GRAY;
    return (double) (readsLuma ? from.planeOffset(1) : from.sizeBytes()) + to.sizeBytes();
  }

  private static Buffer noise(Workspace workspace, FrameFormat format) {
    byte[] data = new byte[format.sizeBytes()];
    new SplittableRandom(1).nextBytes(data);
    for (int high = 1;
        format.pixelFormat().bytesPerSample() == 2 && high < data.length;
        high += 2) {
      data[high] &= (byte) (format.pixelFormat().maxSample() >> 8);
    }
    Buffer buffer = workspace.allocatePinned(data.length);
    buffer.bytes().put(data);
    return buffer;
  }

  private static double copyBytesPerSecond(GpuStream stream) {
    long bytes = 256L << 20;
    try (Buffer from = stream.allocate(bytes);
        Buffer to = stream.allocate(bytes)) {
      stream.fill(from, (byte) 0x5a);
      return 2 * bytes / deviceSeconds(stream, () -> stream.copy(from, to));
    }
  }

  private static double deviceSeconds(GpuStream stream, Runnable work) {
    // The compiler must have seen the launching code, or the device would wait for it.
    for (int warmUp = 0; warmUp < 100; warmUp++) {
      work.run();
    }
    return median(
        () -> {
          try (Marker start = stream.markWithTime()) {
            for (int repeat = 0; repeat < DEVICE_REPEATS; repeat++) {
              work.run();
            }
            try (Marker end = stream.markWithTime()) {
              return stream.elapsedMillis(start, end) / 1e3 / DEVICE_REPEATS;
            }
          }
        });
  }

  /** The thread's own processor time, which other programs disturb less than the clock. */
  private static double hostSeconds(Runnable work) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long warmUntil = threads.getCurrentThreadCpuTime() + 1_500_000_000L;
    while (threads.getCurrentThreadCpuTime() < warmUntil) {
      work.run();
    }
    return median(
        () -> {
          long start = threads.getCurrentThreadCpuTime();
          work.run();
          return (threads.getCurrentThreadCpuTime() - start) / 1e9;
        });
  }

  private static double median(DoubleSupplier measure) {
    return DoubleStream.generate(measure).limit(ROUNDS).sorted().toArray()[ROUNDS / 2];
  }
}
