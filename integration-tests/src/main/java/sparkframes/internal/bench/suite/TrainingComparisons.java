package sparkframes.internal.bench.suite;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sparkframes.internal.bench.suite.Clips.Seed;
import sparkframes.internal.sql.SqlText;

/** Clips, images and models, each beside its baseline. */
record TrainingComparisons(Bench bench) {
  private static final String OURS = "Spark Frames";
  private static final String PEER = "PyNvVideoCodec";
  private static final String PEER_SCRIPT = "pynv_peer.py";
  private static final String MODEL_SCRIPT = "vit.py";
  private static final int CLIP_FRAMES = 16;

  /** What the calibration of {@code frames} finds for the same packets on an H200. */
  private static final int BEST_DECODERS_PER_ENGINE = 2;

  /** Every clip comes down to the heap. Its mean red is that of its pictures as one tall frame. */
  static final String CLIPS =
      """
      SELECT 16 * count(*), avg(frame_mean(named_struct(
        'width', 224, 'height', 16 * 224, 'pix_fmt', 'rgb24', 'color_space', 'gbr',
        'color_range', 'pc', 'color_transfer', 'unknown', 'color_primaries', 'unknown',
        'data', clip.data)))
      FROM video_clips(%s, frames => 16, size => '224x224', %s)""";

  private static final String JPEGS =
      """
      SELECT count(*), avg(crc32(frame_encode(frame, 'jpeg', quality => 90)) / pow(2, 32))
      FROM read_video(%s)""";

  private static final int SPARSE_VIDEO_FRAMES = 960;
  private static final int SPARSE_CLIPS = 4;
  private static final int SPARSE_STRIDE = 4;
  static final String SPARSE =
      "stride => %d, clips_per_video => %d, fit => 'stretch', filter => 'bilinear'"
          .formatted(SPARSE_STRIDE, SPARSE_CLIPS);

  /** Estimates that only decide how much work a run gets. */
  private static final double ROUGH_FRAMES_PER_SECOND = 4900;

  private static final double ROUGH_SPARSE_VIDEOS_PER_SECOND = 16;

  /** The peer's threads each take whole files, and so all end together. */
  private static final int PEER_THREADS = 14;

  /** The two sides convert colours and resize with other arithmetic. */
  private static final double PEER_LEVELS = 2;

  void clipsAgainstNvdec() {
    againstNvdec(TrainingComparisons::checksumsOf);
  }

  /** Every file comes down to the heap, and its checksum is taken there. */
  void jpegsAgainstNvdec() {
    againstNvdec(video -> JPEGS.formatted(SqlText.literal(video.toString())));
  }

  /** NVDEC alone gives no answer, so ours is checked against the CPU path on the seed. */
  private void againstNvdec(Function<Path, String> query) {
    Path seed = bench.clips().seed(Seed.REFERENCE);
    int frames;
    Trial limit;
    try (NvdecAlone nvdec = new NvdecAlone(bench.conf(), List.of(seed))) {
      frames = bench.framesFor(nvdec.calibrate(BEST_DECODERS_PER_ENGINE));
      limit = nvdec.run(frames, bench.runs());
      bench.show("NVDEC alone, " + nvdec.decoders() + " decoders", limit);
    }
    Path file = bench.clips().withFrames(Seed.REFERENCE, frames);
    // The check takes less time than our first run, which is not among the speeds.
    CompletableFuture<Trial> onCpu =
        CompletableFuture.supplyAsync(() -> bench.queryOnCpu(query.apply(seed), 0));
    Trial ours = bench.query(List.of(query.apply(file)));
    bench.show(OURS, ours);
    bench.compare(ours, limit.withAnswer(frames, onCpu.join().answer()), 1e-12);
  }

  /** Every clip comes down to the heap, and its checksum is taken there. */
  static String checksumsOf(Path video) {
    return """
        SELECT 16 * count(*), avg(crc32(clip.data) / pow(2, 32))
        FROM video_clips(%s, frames => 16, size => '224x224')"""
        .formatted(SqlText.literal(video.toString()));
  }

  void framesAgainstPyNvVideoCodec() {
    Path folder = filePerPeerThread();
    againstPeer(
        () -> bench.query(List.of(Comparisons.thumbnailsOf(folder))), folder, List.of("frames"));
  }

  void sparseClipsAgainstPyNvVideoCodec() {
    Path folder = copies(SPARSE_VIDEO_FRAMES, bench.seconds() * ROUGH_SPARSE_VIDEOS_PER_SECOND);
    String query = CLIPS.formatted(SqlText.literal(folder.toString()), SPARSE);
    List<String> workload = new ArrayList<>(List.of("clips"));
    IntStream.range(0, SPARSE_CLIPS).forEach(clip -> workload.add(sparseIndices(clip)));
    againstPeer(() -> bench.query(List.of(query)), folder, workload);
  }

  void modelAgainstPyNvVideoCodec() {
    if (!bench.hasPython("sparkframes", "pyarrow", "pandas", "torchvision")) {
      bench.show(OURS, "not run: python3 lacks sparkframes, pyarrow, pandas or torchvision");
      return;
    }
    Path folder = filePerPeerThread();
    List<String> arguments =
        new ArrayList<>(
            List.of(folder.toString(), "" + bench.runs(), "" + bench.request().showsCounters()));
    bench.request().settings().forEach((key, value) -> arguments.add(key + "=" + value));
    againstPeer(() -> bench.python("predict_vit.py", arguments), folder, List.of("vit"));
  }

  private void againstPeer(Supplier<Trial> ourSide, Path folder, List<String> workload) {
    bench.script(MODEL_SCRIPT);
    if (!bench.hasPython("PyNvVideoCodec", "torchvision")) {
      bench.show(OURS, ourSide.get());
      bench.show(PEER, "not run: python3 lacks PyNvVideoCodec or torchvision");
      return;
    }
    List<String> arguments = new ArrayList<>(List.of(folder.toString(), "" + bench.runs()));
    arguments.addAll(workload);
    Supplier<Trial> peerSide = Trial.ofWaitingWorker(bench.pythonCommand(PEER_SCRIPT, arguments));
    Trial ours = ourSide.get();
    bench.show(OURS, ours);
    Trial peer = peerSide.get();
    bench.show(PEER, peer);
    bench.compare(ours, peer, PEER_LEVELS);
  }

  private Path filePerPeerThread() {
    return copies(bench.framesFor(ROUGH_FRAMES_PER_SECOND / PEER_THREADS), PEER_THREADS);
  }

  private Path copies(int frames, double leastCount) {
    int count = PEER_THREADS * (int) Math.ceil(leastCount / PEER_THREADS);
    return bench.clips().copies(bench.clips().withFrames(Seed.REFERENCE, frames), count);
  }

  /** The frames that {@code clips_per_video} chooses for a clip. */
  static String sparseIndices(int clip) {
    int lastStart = SPARSE_VIDEO_FRAMES - 1 - (CLIP_FRAMES - 1) * SPARSE_STRIDE;
    long start = Math.round((double) clip * lastStart / (SPARSE_CLIPS - 1));
    return IntStream.range(0, CLIP_FRAMES)
        .mapToObj(picture -> Long.toString(start + (long) picture * SPARSE_STRIDE))
        .collect(Collectors.joining(","));
  }
}
