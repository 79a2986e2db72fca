package sparkframes.internal.bench.suite;

import java.nio.file.Path;
import sparkframes.internal.bench.suite.Clips.Seed;
import sparkframes.internal.codec.SoftwareDecoder;

/** Resizing AV1, beside dav1d doing no more than decode it. */
record Av1Comparison(Bench bench) {
  /** An estimate that only decides how much work a run gets. */
  private static final double ROUGH_FRAMES_PER_CORE = 55;

  private static final int MOST_FRAMES_FOR_ONE_PROCESS = 2400;

  /** dav1d alone gives no answer, so ours is checked against the bundled decoder on the seed. */
  void framesAgainstDav1d() {
    int cores = Runtime.getRuntime().availableProcessors();
    int frames = bench.framesFor(ROUGH_FRAMES_PER_CORE * cores);
    Path file = bench.clips().withFrames(Seed.AV1, frames);
    Trial ours = bench.queryInSoftware(Comparisons.thumbnailsOf(file), bench.runs());
    bench.show("Spark Frames, " + SoftwareDecoder.nameFor("av1").orElse("no decoder"), ours);
    int share = Math.min(frames, MOST_FRAMES_FOR_ONE_PROCESS);
    Trial dav1d = FfmpegAlone.decode(SoftwareDecoder.DAV1D, file, share, bench.runs());
    bench.show("dav1d, one process", dav1d);
    double expected =
        bench.answerWithBundledFfmpeg(Comparisons.thumbnailsOf(bench.clips().seed(Seed.AV1)));
    bench.compare(ours, dav1d.withAnswer(frames, expected), 1e-9);
    // One stream may have too little parallel work for many cores.
    Trial apart = FfmpegAlone.inProcesses(cores, SoftwareDecoder.DAV1D, file, frames, bench.runs());
    bench.show("dav1d, a process a core", apart);
    bench.showRatio("ratio to those processes", ours.speed(), apart.speed());
  }
}
