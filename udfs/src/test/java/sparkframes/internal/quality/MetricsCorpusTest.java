package sparkframes.internal.quality;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sparkframes.internal.function.Batch;
import sparkframes.internal.quality.cambi.Cambi;
import sparkframes.internal.quality.cambi.CambiOptions;
import sparkframes.internal.quality.cambi.Visibility;
import sparkframes.internal.quality.psnr.Psnr;
import sparkframes.internal.quality.speed.ChromaSpeed;
import sparkframes.internal.quality.speed.Interpolation;
import sparkframes.internal.quality.speed.SpeedOptions;
import sparkframes.internal.quality.ssim.Ssim;
import sparkframes.internal.runtime.Workspace;
import sparkframes.testing.CorpusPair;
import sparkframes.testing.TestDevice;

/** Every frame of the corpus against libvmaf's scores. */
class MetricsCorpusTest {
  private static final CambiOptions V1_CAMBI =
      new CambiOptions(
          CambiOptions.DEFAULTS.encoding(),
          new Visibility(false, 0.019, 0.06, 4),
          65,
          0.6,
          1080,
          17);
  private static final SpeedOptions V1_SPEED =
      new SpeedOptions(1, 1, Interpolation.NEAREST, 0.19, 0.1, 5, 45);

  private record Column(String name, double tolerance, List<Double> scores) {}

  @ParameterizedTest
  @EnumSource(names = {"CPU", "CUDA"})
  void matchesLibvmaf(TestDevice device) {
    Map<String, Double> largestErrors = new LinkedHashMap<>();
    List<String> mismatches = new ArrayList<>();
    for (String name : CorpusPair.NAMES) {
      try (Workspace workspace = device.open();
          CorpusPair pair = CorpusPair.open(name, workspace, Integer.MAX_VALUE);
          Batch batch = new Batch(workspace, workspace.stream().isPresent())) {
        for (Column column : measure(batch, pair)) {
          assertThat(column.scores()).hasSameSizeAs(pair.scores().rows());
          for (int frame = 0; frame < column.scores().size(); frame++) {
            double expected = pair.score(column.name(), frame);
            double error = Math.abs(column.scores().get(frame) - expected);
            largestErrors.merge(column.name(), error, Math::max);
            if (!(error <= column.tolerance())) {
              mismatches.add("%s %s %d: off by %g".formatted(name, column.name(), frame, error));
            }
          }
        }
      }
    }
    System.out.println("Largest differences from libvmaf on " + device + ": " + largestErrors);
    assertThat(mismatches.stream().limit(40)).isEmpty();
  }

  private static List<Column> measure(Batch batch, CorpusPair corpus) {
    List<FramePair> pairs = corpus.pairs();
    List<double[]> psnr = Psnr.planes(batch, pairs).get();
    List<ChromaSpeed.Scores> speed = ChromaSpeed.scores(batch, pairs, V1_SPEED).get();
    String suffix = "_mxv_45_nnf_0.1_snn_0.19_wvm_5";
    return List.of(
        new Column("speed_chroma_u" + suffix, 1e-4, speed.stream().map(row -> row.u()).toList()),
        new Column("speed_chroma_v" + suffix, 1e-4, speed.stream().map(row -> row.v()).toList()),
        new Column("speed_chroma_uv" + suffix, 1e-4, speed.stream().map(row -> row.uv()).toList()),
        new Column(
            "cambi", 1e-4, Cambi.scores(batch, corpus.distorted(), CambiOptions.DEFAULTS).get()),
        new Column(
            "cambi_hrs_1080_cmxv_17_vlt_0.06",
            1e-4,
            Cambi.scores(batch, corpus.distorted(), V1_CAMBI).get()),
        new Column("psnr_y", 1e-4, psnr.stream().map(planes -> planes[0]).toList()),
        new Column("psnr_cb", 1e-4, psnr.stream().map(planes -> planes[1]).toList()),
        new Column("psnr_cr", 1e-4, psnr.stream().map(planes -> planes[2]).toList()),
        new Column("float_ssim", 1e-5, Ssim.scores(batch, pairs).get()),
        new Column("float_ms_ssim", 1e-5, Ssim.multiScaleScores(batch, pairs).get()));
  }
}
