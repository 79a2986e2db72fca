package sparkframes.internal.bench.suite;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import sparkframes.internal.bench.FilterBenchmark;
import sparkframes.internal.bench.ManyRangesBenchmark;
import sparkframes.internal.bench.MetricsBench;
import sparkframes.internal.bench.PerceptualBench;
import sparkframes.internal.bench.PixelBenchmark;
import sparkframes.internal.bench.PlacementBenchmark;
import sparkframes.internal.bench.PlanningBenchmark;
import sparkframes.internal.bench.SmallFilesBenchmark;
import sparkframes.internal.bench.Tools;
import sparkframes.internal.bench.TunerBenchmark;
import sparkframes.internal.bench.suite.Clips.Seed;
import sparkframes.internal.command.common.Programs;

/** One named benchmark. */
record Workload(String name, boolean needsGpu, String description, Consumer<Bench> body) {
  private static final String V0 = "vmaf_v0.6.1";
  private static final String V1 = "vmaf_v1.0.16_3d0h";

  static List<Workload> all() {
    return List.of(
        query(
            "frames",
            true,
            "convert, resize to 224, blur, mean; 1080p H.264",
            it -> it.framesAgainstNvdec(Seed.REFERENCE)),
        new Workload(
            "frames-pynv",
            true,
            "convert, resize to 224, mean; 1080p H.264, against PyNvVideoCodec",
            bench -> new TrainingComparisons(bench).framesAgainstPyNvVideoCodec()),
        query(
            "frames-hevc",
            true,
            "the frames workload on HEVC",
            it -> it.framesAgainstNvdec(Seed.HEVC)),
        openCv(
            "frames-opencv",
            true,
            "the frames workload, against OpenCV",
            OpenCvComparisons::frames),
        new Workload(
            "av1",
            false,
            "convert, resize to 224, mean; 1080p AV1",
            bench -> new Av1Comparison(bench).framesAgainstDav1d()),
        query(
            "quality",
            true,
            "VMAF, PSNR and SSIM from two 1080p H.264 files",
            Comparisons::qualityAgainstNvdec),
        query("vmaf", true, V0 + " against libvmaf", it -> it.vmafAgainstLibvmaf(V0)),
        query("vmaf-v1", true, V1 + " against libvmaf", it -> it.vmafAgainstLibvmaf(V1)),
        new Workload(
            "prores",
            true,
            "VMAF, a ProRes 422 HQ master against H.264",
            bench -> new ProresComparison(bench).vmafAgainstFfmpegDecoding()),
        query("ladder", true, "VMAF of five renditions", Comparisons::ladderAgainstSeparateRuns),
        openCv(
            "sampling",
            true,
            "one frame a second from about 2,000 four-second 1080p clips, to JPEG",
            OpenCvComparisons::sampling),
        openCv(
            "stills",
            false,
            "the first frame of 2,000 one-second 720p clips, to JPEG",
            OpenCvComparisons::stills),
        openCv(
            "cpu-frames", false, "the frames workload on the CPU", OpenCvComparisons::framesOnCpu),
        new Workload(
            "cpu-scenes",
            false,
            "the cuts in 360p H.264 on the CPU",
            bench -> new SceneComparison(bench).cutsAgainstPySceneDetect()),
        new Workload(
            "jpeg",
            true,
            "a JPEG of every frame of a 1080p H.264 file",
            bench -> new TrainingComparisons(bench).jpegsAgainstNvdec()),
        new Workload(
            "clips",
            true,
            "16-frame clips at 224 x 224 that cover a 1080p H.264 file",
            bench -> new TrainingComparisons(bench).clipsAgainstNvdec()),
        new Workload(
            "sparse-clips",
            true,
            "four clips of every fourth frame from each of many 32-second files",
            bench -> new TrainingComparisons(bench).sparseClipsAgainstPyNvVideoCodec()),
        new Workload(
            "predict",
            true,
            "ViT-B/32 on every frame, through sf.predict",
            bench -> new TrainingComparisons(bench).modelAgainstPyNvVideoCodec()),
        new Workload(
            "cut-shots",
            false,
            "200 one-second shots at 480 x 270 to x264, against a process for each",
            bench -> new EncodingComparisons(bench).shotsAgainstProcesses()),
        new Workload(
            "target-quality",
            false,
            "each 1080p shot to VMAF 93 with SVT-AV1, against FFmpeg and libvmaf",
            bench -> new EncodingComparisons(bench).searchAgainstFfmpeg()),
        query("start-up", false, "the quality command on a 2-second clip", Comparisons::startUp),
        new Workload(
            "first-query",
            true,
            "a new Spark's first run of 19,200 frames, beside its second",
            bench -> new FirstQueryComparison(bench).againstEarlierRelease()),
        new Workload(
            "vmaf-resident",
            true,
            "VMAF of frames on the device",
            bench -> ResidentComparison.run(bench, "gpu", 128, V0, V1)),
        new Workload(
            "cpu-vmaf",
            false,
            "VMAF on one core",
            bench -> ResidentComparison.run(bench, "cpu", 120, V0)),
        onPair("metrics", true, "the other metrics on the device", MetricsBench.class, "gpu", "64"),
        onPair(
            "perceptual", true, "XPSNR and SSIMULACRA2 on the device", PerceptualBench.class, "64"),
        program("pixels", true, "conversions and resizing on the device", PixelBenchmark.class),
        program(
            "filters", true, "arithmetic and convolutions on the device", FilterBenchmark.class),
        program(
            "tuner", true, "tuned convolution against each fixed algorithm", TunerBenchmark.class),
        program(
            "small-files",
            false,
            "2,000 one-second clips against one long file",
            SmallFilesBenchmark.class),
        program(
            "planning",
            false,
            "planning 100,000 files against binaryFile",
            PlanningBenchmark.class),
        program(
            "many-ranges",
            false,
            "800 ranges of 40 one-hour files against 40 ranges",
            ManyRangesBenchmark.class),
        program("placement", true, "device=auto against cpu and gpu", PlacementBenchmark.class));
  }

  private static Workload query(
      String name, boolean needsGpu, String description, Consumer<Comparisons> body) {
    return new Workload(name, needsGpu, description, bench -> body.accept(new Comparisons(bench)));
  }

  private static Workload openCv(
      String name, boolean needsGpu, String description, Consumer<OpenCvComparisons> body) {
    return new Workload(
        name, needsGpu, description, bench -> body.accept(new OpenCvComparisons(bench)));
  }

  private static Workload program(
      String name, boolean needsGpu, String description, Class<?> main, String... arguments) {
    return new Workload(name, needsGpu, description, bench -> run(main, List.of(arguments)));
  }

  private static Workload onPair(
      String name, boolean needsGpu, String description, Class<?> main, String... rest) {
    return new Workload(
        name,
        needsGpu,
        description,
        bench -> {
          List<String> arguments = new ArrayList<>();
          arguments.add(bench.clips().seed(Seed.REFERENCE).toString());
          arguments.add(bench.clips().seed(Seed.DISTORTED).toString());
          arguments.addAll(List.of(rest));
          run(main, arguments);
        });
  }

  private static void run(Class<?> main, List<String> arguments) {
    Tools.run(new ProcessBuilder(Programs.java(main, arguments)).inheritIO());
  }
}
