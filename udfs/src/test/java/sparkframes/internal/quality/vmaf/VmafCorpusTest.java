package sparkframes.internal.quality.vmaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import sparkframes.internal.quality.model.VmafModels;
import sparkframes.internal.runtime.Workspace;
import sparkframes.testing.CorpusPair;
import sparkframes.testing.EachDevice;
import sparkframes.testing.TestDevice;

/** Every frame on a GPU, or with {@code -Dframes.exhaustive=true}; else the first few. */
class VmafCorpusTest {
  private static final String MODELS = "vmaf_v0.6.1,vmaf_v0.6.1neg,vmaf_4k_v0.6.1";

  /** The tables have six decimals. */
  private static final double FEATURE_TOLERANCE = 1e-6;

  /** The C library's powf is now and then off by its last bit, which the SVM magnifies. */
  private static final double SCORE_TOLERANCE = 2e-5;

  @EachDevice
  void matchesLibvmaf(TestDevice device) {
    VmafModels models = VmafModels.resolve(MODELS, Scoring.publishedModels());
    Map<String, Double> worst = new TreeMap<>();
    List<String> mismatches = new ArrayList<>();
    for (String name : device == TestDevice.EMULATED ? List.of("e") : CorpusPair.NAMES) {
      compare(device, models, name, CorpusPair.table(name), worst, mismatches);
    }
    if (isExhaustive(device)) {
      System.out.println("Largest differences from libvmaf on " + device + ": " + worst);
    }
    assertThat(worst).containsKeys("vmaf_v0.6.1", "integer_adm2_egl_1", "integer_vif_scale3");
    assertThat(mismatches).isEmpty();
  }

  private static boolean isExhaustive(TestDevice device) {
    return device == TestDevice.CUDA
        || (device == TestDevice.CPU && Boolean.getBoolean("frames.exhaustive"));
  }

  private static void compare(
      TestDevice device,
      VmafModels models,
      String name,
      CorpusPair.ScoreTable expected,
      Map<String, Double> worst,
      List<String> mismatches) {
    int frames = isExhaustive(device) ? expected.rows().size() : device == TestDevice.CPU ? 2 : 1;
    try (Workspace workspace = device.open();
        CorpusPair pair = CorpusPair.open(name, workspace, frames + models.framesAfter())) {
      List<Map<String, Double>> results =
          Scoring.score(
              workspace,
              models,
              Scoring.rows(models, pair.references(), pair.distorted().subList(0, frames)));
      for (int frame = 0; frame < frames; frame++) {
        for (Map.Entry<String, Double> value : results.get(frame).entrySet()) {
          String column = value.getKey();
          double difference = Math.abs(value.getValue() - expected.score(column, frame));
          worst.merge(column, difference, Math::max);
          double tolerance = column.startsWith("vmaf_") ? SCORE_TOLERANCE : FEATURE_TOLERANCE;
          if (!(difference <= tolerance) && mismatches.size() < 60) {
            mismatches.add(
                "%s frame %d %s is off by %g%n".formatted(name, frame, column, difference));
          }
        }
      }
    }
  }
}
