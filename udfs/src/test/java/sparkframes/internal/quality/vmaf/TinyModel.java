package sparkframes.internal.quality.vmaf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A made-up model in libvmaf's format, so that tests need none of the published ones. */
public final class TinyModel {
  public static final String JSON =
      """
      {"model_dict": {
        "model_type": "LIBSVMNUSVR",
        "norm_type": "linear_rescale",
        "feature_names": ["VMAF_integer_feature_adm3_score", "VMAF_integer_feature_motion3_score",
                          "VMAF_integer_feature_vif_scale1_score"],
        "feature_opts_dicts": [{}, {}, {}],
        "slopes": [0.01, 1.5, 0.02, 1.25],
        "intercepts": [-0.1, -0.5, 0, -0.25],
        "score_transform": {"p0": 2, "p1": 1.2, "p2": -0.002, "out_gte_in": "true",
                            "knots": [[0, 0], [50, 40], [70, 90], [100, 95]]},
        "score_clip": [20, 100],
        "model": "svm_type nu_svr\\nkernel_type rbf\\ngamma 0.5\\nnr_class 2\\ntotal_sv 3\\nrho 0.1\\nSV\\n\
      1 1:1 3:1 \\n-0.3 1:0.2 2:0.5 3:0.1 \\n0.1 1:0.7 2:1 3:0.6 \\n"}}
      """;

  private TinyModel() {}

  /** Gives the path of {@code tiny.json}. */
  public static String writeTo(Path folder) {
    return writeTo(folder, JSON);
  }

  public static String writeTo(Path folder, String json) {
    try {
      return Files.writeString(folder.resolve("tiny.json"), json).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
