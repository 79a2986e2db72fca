package sparkframes.internal.quality.model;

import static sparkframes.internal.quality.model.Option.choice;
import static sparkframes.internal.quality.model.Option.flag;
import static sparkframes.internal.quality.model.Option.integer;
import static sparkframes.internal.quality.model.Option.number;

import java.util.List;
import java.util.Locale;

/** The libvmaf feature extractors that a model may name, with their outputs and options. */
public enum Extractor {
  VIF(
      List.of(
          Output.integer("vif_scale0"),
          Output.integer("vif_scale1"),
          Output.integer("vif_scale2"),
          Output.integer("vif_scale3")),
      number("vif_enhn_gain_limit", "egl", 100, 1, 100),
      flag("vif_skip_scale0", "ssclz")),
  ADM(
      List.of(
          Output.integer("adm2"),
          Output.integer("aim"),
          Output.integer("adm3"),
          Output.named("integer_adm_scale0"),
          Output.named("integer_adm_scale1"),
          Output.named("integer_adm_scale2"),
          Output.named("integer_adm_scale3")),
      number("adm_csf_diag_scale", "scfd", 1, 0, 50),
      integer("adm_csf_mode", "csf", 0, 0, 3),
      number("adm_csf_scale", "scf", 1, 0, 50),
      number("adm_dlm_weight", "dlmw", 0.5, 0, 1),
      number("adm_enhn_gain_limit", "egl", 100, 1, 100),
      number("adm_min_val", "min", 0, 0, 1),
      number("adm_noise_weight", "nw", 0.03125, 0, 1500),
      number("adm_norm_view_dist", "nvd", 3, 0.75, 24),
      integer("adm_ref_display_height", "rdh", 1080, 1, 4320),
      flag("adm_skip_aim", ""),
      flag("adm_skip_scale0", "ssz")),
  MOTION(
      List.of(
          Output.named("VMAF_integer_feature_motion_sad_score"),
          Output.integer("motion2"),
          Output.integer("motion3")),
      number("motion_blend_factor", "mbf", 1, 0, 1),
      number("motion_blend_offset", "mbo", 40, 0, 1000),
      flag("motion_five_frame_window", "mffw"),
      flag("motion_force_zero", "force_0"),
      number("motion_fps_weight", "mfw", 1, 0, 5),
      number("motion_max_val", "mmxv", 10_000, 0, 10_000),
      flag("motion_moving_average", "mma")),
  CAMBI(
      List.of(new Output("Cambi_feature_cambi_score", "cambi")),
      choice("cambi_eotf", "ceot", "bt1886", "pq"),
      choice("cambi_high_res_speedup", "hrs", "0", "1080", "1440", "2160"),
      number("cambi_max_val", "cmxv", 1000, 0, 1000),
      number("cambi_topk", "ctpk", 0.6, 0.0001, 1),
      number("cambi_vis_lum_threshold", "vlt", 0, 0, 300),
      integer("enc_bitdepth", "encbd", 0, 6, 16),
      integer("enc_height", "ench", 0, 150, 7680),
      integer("enc_width", "encw", 0, 180, 7680),
      choice("eotf", "eotf", "bt1886", "pq"),
      integer("max_log_contrast", "mlc", 2, 0, 5),
      number("topk", "topk", 0.6, 0.0001, 1),
      number("tvi_threshold", "tvit", 0.019, 0.0001, 1),
      integer("window_size", "ws", 65, 15, 127)),
  SPEED_CHROMA(
      List.of(Output.speed("u"), Output.speed("v"), Output.speed("uv")),
      number("speed_kernelscale", "ks", 1, 0.1, 4),
      number("speed_max_val", "mxv", 1000, 0, 1000),
      number("speed_nn_floor", "nnf", 0, 0, 1),
      number("speed_prescale", "ps", 1, 0.1, 4),
      choice("speed_prescale_method", "psm", "nearest", "bilinear", "bicubic", "lanczos4"),
      number("speed_sigma_nn", "snn", 0.29, 0.1, 2),
      integer("speed_weight_var_mode", "wvm", 0, 0, 6));

  /** A feature, as a model file and as libvmaf's log name it. */
  record Output(String inModel, String inLog) {
    static Output named(String name) {
      return new Output(name, name);
    }

    static Output integer(String name) {
      return new Output("VMAF_integer_feature_" + name + "_score", "integer_" + name);
    }

    static Output speed(String planes) {
      return new Output(
          "Speed_chroma_feature_speed_chroma_" + planes + "_score", "speed_chroma_" + planes);
    }
  }

  private final List<Output> outputs;
  private final List<Option> options;

  Extractor(List<Output> outputs, Option... options) {
    this.outputs = outputs;
    this.options = List.of(options);
  }

  /** In the order in which the extractor gives its values. */
  List<Output> outputs() {
    return outputs;
  }

  /** In alphabetical order, which is their order in a feature's name. */
  List<Option> options() {
    return options;
  }

  /** As in the override {@code :cambi.enc_width=960}. */
  String libvmafName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
