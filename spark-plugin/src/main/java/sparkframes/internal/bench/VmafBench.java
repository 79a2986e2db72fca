package sparkframes.internal.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.quality.model.ModelFiles;
import sparkframes.internal.quality.model.VmafModels;
import sparkframes.internal.quality.vmaf.VmafScores;
import sparkframes.internal.runtime.Workspace;
import sparkframes.internal.runtime.Workspaces;

/**
 * VMAF of frames that are already decoded and in place, from one thread, beside libvmaf's {@code
 * vmaf} program if that is on the path: one thread of it against the CPU, all cores against a GPU.
 * A GPU also meets {@link LibvmafCudaPeer}.
 *
 * <p>Arguments: {@code REFERENCE DISTORTED cpu|gpu FRAMES MODEL...}
 */
public final class VmafBench {
  private static final int ROWS_PER_BATCH = 16;
  private static final int RUNS = 5;
  private static final double WARM_UP_SECONDS = 0.7;
  private static final double RUN_SECONDS = 0.4;

  private final Workspace workspace;
  private final VmafScores function;
  private final List<Arguments> rows = new ArrayList<>();

  private VmafBench(
      Workspace workspace, VmafModels models, List<Frame> references, List<Frame> distorted) {
    this.workspace = workspace;
    this.function = new VmafScores(models);
    for (int frame = 0; frame < references.size(); frame++) {
      List<@Nullable Object> values =
          new ArrayList<>(List.of(references.get(frame), distorted.get(frame)));
      for (int distance = 1; distance <= VmafScores.BEFORE.size(); distance++) {
        values.add(frame >= distance ? references.get(frame - distance) : null);
      }
      for (int distance = 1; distance <= VmafScores.AFTER.size(); distance++) {
        values.add(frame + distance < references.size() ? references.get(frame + distance) : null);
      }
      rows.add(new Arguments(function.signature(), values));
    }
  }

  public static void main(String[] arguments) {
    int frames = Integer.parseInt(arguments[3]);
    FramesConf conf = FramesConf.DEFAULTS.with(Settings.DEVICE, arguments[2]);
    try (Workspace host = Workspaces.open(conf.with(Settings.DEVICE, "cpu"));
        Workspace workspace = Workspaces.open(conf);
        Scope scope = new Scope()) {
      List<Frame> references = ResidentClip.load(host, arguments[0], frames, scope);
      List<Frame> distorted = ResidentClip.load(host, arguments[1], references.size(), scope);
      List<Frame> placedReferences = place(workspace, references, scope);
      List<Frame> placedDistorted = place(workspace, distorted, scope);
      String device = workspace.stream().map(stream -> stream.gpu().name()).orElse("one core");
      int peerThreads =
          workspace.stream().isPresent() ? Runtime.getRuntime().availableProcessors() : 0;
      for (String model : Arrays.copyOfRange(arguments, 4, arguments.length)) {
        VmafModels models = VmafModels.resolve(model, conf);
        VmafBench ours = new VmafBench(workspace, models, placedReferences, placedDistorted);
        String title = model + ", " + references.get(0).format();
        double[] scores = ours.scoreAll();
        double speed = print(title + ", " + device, ours.speeds());
        Optional<Path> file = ModelFiles.of(conf).findLocal(model);
        String onCores = title + ", libvmaf on " + Math.max(peerThreads, 1) + " threads";
        file.flatMap(it -> LibvmafPeer.run(it, references, distorted, peerThreads, RUNS))
            .ifPresent(peer -> compare(onCores, peer, speed, scores));
        // libvmaf has CUDA code for the features of the v0 models alone.
        file.filter(unused -> workspace.stream().isPresent() && model.contains("v0."))
            .flatMap(it -> LibvmafCudaPeer.run(it, references, distorted))
            .ifPresent(
                peer ->
                    compare(
                        title + ", libvmaf with CUDA in " + peer.processes() + " processes",
                        peer.result(),
                        speed,
                        scores));
      }
    }
  }

  private static void compare(String title, LibvmafPeer peer, double speed, double[] scores) {
    double peerSpeed = print(title, peer.speeds());
    double worst = 0;
    for (int frame = 0; frame < peer.scores().length; frame++) {
      worst = Math.max(worst, Math.abs(scores[frame] - peer.scores()[frame]));
    }
    System.out.printf(
        Locale.ROOT, "  %.2f x libvmaf; scores differ by at most %.1e%n", speed / peerSpeed, worst);
  }

  /** Gives the median. */
  private static double print(String title, double[] speeds) {
    double[] sorted = Arrays.stream(speeds).sorted().toArray();
    double median = sorted[sorted.length / 2];
    System.out.printf(
        Locale.ROOT,
        "%s: %.1f frames/s (%.1f to %.1f)%n",
        title,
        median,
        sorted[0],
        sorted[sorted.length - 1]);
    return median;
  }

  private double[] speeds() {
    // The JIT takes longer on a busy machine, so warming up goes on while it still helps.
    double before = 0;
    double latest = framesPerSecond(WARM_UP_SECONDS);
    while (latest > 1.05 * before) {
      before = latest;
      latest = framesPerSecond(WARM_UP_SECONDS);
    }
    double[] speeds = new double[RUNS];
    Arrays.setAll(speeds, unused -> framesPerSecond(RUN_SECONDS));
    return speeds;
  }

  private double framesPerSecond(double leastSeconds) {
    long start = System.nanoTime();
    long frames = 0;
    double seconds = 0;
    while (seconds < leastSeconds) {
      frames += scoreAll().length;
      seconds = (System.nanoTime() - start) / 1e9;
    }
    return frames / seconds;
  }

  /** As in a query, a batch is queued before the one before it is read. */
  private double[] scoreAll() {
    List<Object[]> results = new ArrayList<>();
    Pending<List<Object[]>> inFlight = Pending.ready(List.of());
    for (int start = 0; start < rows.size(); start += ROWS_PER_BATCH) {
      Pending<List<Object[]>> queued;
      try (Batch batch = new Batch(workspace, workspace.stream().isPresent())) {
        queued =
            function.apply(
                batch, rows.subList(start, Math.min(rows.size(), start + ROWS_PER_BATCH)));
      }
      workspace.stream().ifPresent(GpuStream::endBatch);
      results.addAll(inFlight.get());
      inFlight = queued;
    }
    results.addAll(inFlight.get());
    return results.stream().mapToDouble(result -> (Double) result[0]).toArray();
  }

  private static List<Frame> place(Workspace workspace, List<Frame> frames, Scope scope) {
    return workspace.stream()
        .map(
            stream ->
                frames.stream()
                    .map(
                        frame ->
                            scope.own(new Frame(frame.format(), stream.upload(frame.pixels()))))
                    .toList())
        .orElse(frames);
  }
}
