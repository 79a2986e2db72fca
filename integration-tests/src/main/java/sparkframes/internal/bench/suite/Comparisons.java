package sparkframes.internal.bench.suite;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import sparkframes.internal.bench.LibvmafPeer;
import sparkframes.internal.bench.Tools;
import sparkframes.internal.bench.suite.Clips.Seed;
import sparkframes.internal.command.Main;
import sparkframes.internal.command.common.Programs;
import sparkframes.internal.sql.SqlText;

/** Whole queries, each beside its baseline. */
record Comparisons(Bench bench) {
  private static final String OURS = "Spark Frames";

  static final String BLURRED =
      "frame_blur(frame_resize(frame_convert(frame, 'rgb24'), 224, 224), 1.5)";

  static final String FRAMES =
      "SELECT path, count(*), avg(frame_mean(" + BLURRED + ")) FROM read_video(%s) GROUP BY path";

  /** A seed's last frame has another neighbour where the seed repeats, and so another VMAF. */
  private static final int FRAMES_SCORED_ALIKE = Seed.REFERENCE.frames - 1;

  /** The mean red of the frames, as RGB at 224 x 224. */
  static String thumbnailsOf(Path videos) {
    return """
        SELECT count(*), avg(frame_mean(frame_resize(frame_convert(frame, 'rgb24'), 224, 224)))
        FROM read_video(%s)"""
        .formatted(literal(videos));
  }

  void framesAgainstNvdec(Seed seed) {
    againstNvdec(List.of(seed), files -> FRAMES.formatted(literal(files.get(0))), 1e-9);
  }

  void qualityAgainstNvdec() {
    // The answer is the mean of the first frames. The maxima make Spark score all the others too.
    String query =
        "SELECT max(psnr_y), max(ssim), max(vmaf), count(*),"
            + " avg(CASE WHEN frame_index < %d THEN vmaf + psnr_y + ssim END)"
            + " FROM video_quality(%s, %s)";
    againstNvdec(
        List.of(Seed.REFERENCE, Seed.DISTORTED),
        files -> query.formatted(FRAMES_SCORED_ALIKE, literal(files.get(0)), literal(files.get(1))),
        1e-4);
  }

  void vmafAgainstLibvmaf(String model) {
    int frames = bench.framesFor(pairSpeed());
    Path reference = bench.clips().seed(Seed.REFERENCE);
    Path distorted = bench.clips().seed(Seed.DISTORTED);
    // The answer is the mean of the frames that libvmaf scores. The maximum makes Spark score all.
    String query =
        "SELECT max(vmaf), count(*), avg(CASE WHEN frame_index < %d THEN vmaf END)"
            + " FROM video_quality(%s, %s, model => %s)";
    Trial ours =
        bench.query(
            List.of(
                query.formatted(
                    FRAMES_SCORED_ALIKE,
                    literal(bench.clips().withFrames(Seed.REFERENCE, frames)),
                    literal(bench.clips().withFrames(Seed.DISTORTED, frames)),
                    SqlText.literal(model))));
    bench.show(OURS + ", from files", ours);
    LibvmafPeer.onAllCores(bench.conf(), model, reference, distorted, bench.runs())
        .ifPresentOrElse(
            peer -> {
              double mean =
                  Arrays.stream(peer.scores(), 0, FRAMES_SCORED_ALIKE).average().orElseThrow();
              Trial theirs = Trial.ofSpeeds(peer.speeds(), peer.scores().length);
              bench.show("libvmaf, from raw frames", theirs);
              bench.compare(ours, theirs.withAnswer(frames, mean), 1e-4);
            },
            () -> bench.show("libvmaf", "not run: there is no vmaf on the path"));
  }

  void ladderAgainstSeparateRuns() {
    // The separate runs are the slower side, and decode the reference five times.
    int frames = bench.framesFor(pairSpeed() / 4);
    String reference = literal(bench.clips().withFrames(Seed.REFERENCE, frames));
    List<String> rungs =
        Stream.of(Seed.DISTORTED, Seed.RUNG_720, Seed.RUNG_540, Seed.RUNG_360, Seed.RUNG_270)
            .map(seed -> bench.clips().withFrames(seed, frames).toString())
            .toList();
    String query =
        "SELECT distorted, count(*), avg(vmaf) FROM video_quality(%s, %s) GROUP BY distorted";
    Trial together = bench.query(List.of(query.formatted(reference, SqlText.array(rungs))));
    bench.show("one query", together);
    Trial apart =
        bench.query(
            rungs.stream().map(rung -> query.formatted(reference, SqlText.literal(rung))).toList());
    bench.show("five queries", apart);
    bench.compare(together, apart, 1e-9);
  }

  void startUp() {
    List<String> arguments = new ArrayList<>(List.of("quality"));
    Stream.of(Seed.REFERENCE, Seed.DISTORTED)
        .forEach(seed -> arguments.add(bench.clips().withFrames(seed, 60).toString()));
    bench
        .request()
        .settings()
        .forEach((key, value) -> arguments.add("--conf=" + key + "=" + value));
    List<String> selectOne = PlainSpark.command(PlainSpark.class, List.of());
    List<Double> ours = new ArrayList<>();
    List<Double> plain = new ArrayList<>();
    for (int run = 0; run < bench.runs(); run++) {
      ours.add(Tools.run(Programs.quiet(Programs.java(Main.class, arguments))));
      plain.add(Tools.run(Programs.quiet(selectOne)));
    }
    bench.show("quality", Trial.spread(ours) + " s");
    bench.show("Spark's SELECT 1", Trial.spread(plain) + " s");
    bench.show(
        "difference",
        String.format(Locale.ROOT, "%.1f s", Trial.median(ours) - Trial.median(plain)));
  }

  /** NVDEC alone gives no answer, so ours is checked against the CPU path on the seeds. */
  private void againstNvdec(
      List<Seed> seeds, Function<List<Path>, String> query, double tolerance) {
    List<Path> seedFiles = seeds.stream().map(bench.clips()::seed).toList();
    int frames;
    Trial limit;
    try (NvdecAlone nvdec = new NvdecAlone(bench.conf(), seedFiles)) {
      frames = bench.framesFor(nvdec.calibrate());
      limit = nvdec.run(frames, bench.runs());
      bench.show("NVDEC alone, " + nvdec.decoders() + " decoders", limit);
    }
    List<Path> files = seeds.stream().map(seed -> bench.clips().withFrames(seed, frames)).toList();
    Trial ours = bench.query(List.of(query.apply(files)));
    bench.show(OURS, ours);
    double onCpu = bench.queryOnCpu(query.apply(seedFiles), 0).answer();
    bench.compare(ours, limit.withAnswer(limit.frames(), onCpu), tolerance);
  }

  private double pairSpeed() {
    Clips clips = bench.clips();
    return NvdecAlone.roughSpeed(
        bench.conf(), List.of(clips.seed(Seed.REFERENCE), clips.seed(Seed.DISTORTED)));
  }

  private static String literal(Path file) {
    return SqlText.literal(file.toString());
  }
}
