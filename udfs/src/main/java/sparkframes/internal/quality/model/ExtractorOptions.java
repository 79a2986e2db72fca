package sparkframes.internal.quality.model;

import java.util.Locale;
import sparkframes.internal.quality.adm.Adm;
import sparkframes.internal.quality.adm.ContrastSensitivity;
import sparkframes.internal.quality.cambi.CambiOptions;
import sparkframes.internal.quality.cambi.Visibility;
import sparkframes.internal.quality.motion.MotionOptions;
import sparkframes.internal.quality.speed.Interpolation;
import sparkframes.internal.quality.speed.SpeedOptions;
import sparkframes.internal.quality.vif.Vif;

/** Turns libvmaf's options into those of our extractors. */
public final class ExtractorOptions {
  private ExtractorOptions() {}

  public static Vif vif(FeatureSet set) {
    return new Vif(set.number("vif_enhn_gain_limit"), set.flag("vif_skip_scale0"));
  }

  public static Adm adm(FeatureSet set) {
    return new Adm(
        new ContrastSensitivity(
            ContrastSensitivity.Mode.values()[set.integer("adm_csf_mode")],
            set.number("adm_norm_view_dist"),
            set.integer("adm_ref_display_height"),
            set.number("adm_csf_scale"),
            set.number("adm_csf_diag_scale")),
        set.number("adm_enhn_gain_limit"));
  }

  public static Adm.Pooling admPooling(FeatureSet set) {
    return new Adm.Pooling(
        set.number("adm_noise_weight"),
        set.number("adm_dlm_weight"),
        set.number("adm_min_val"),
        set.flag("adm_skip_scale0"),
        set.flag("adm_skip_aim"));
  }

  public static MotionOptions motion(FeatureSet set) {
    return new MotionOptions(
        set.flag("motion_force_zero") ? 0 : set.number("motion_fps_weight"),
        set.number("motion_max_val"),
        set.number("motion_blend_factor"),
        set.number("motion_blend_offset"),
        set.flag("motion_five_frame_window"),
        set.flag("motion_moving_average"));
  }

  public static CambiOptions cambi(FeatureSet set) {
    return new CambiOptions(
        new CambiOptions.Encoding(
            set.integer("enc_width"), set.integer("enc_height"), set.integer("enc_bitdepth")),
        new Visibility(
            set.text("cambi_eotf").equals("pq") || set.text("eotf").equals("pq"),
            set.number("tvi_threshold"),
            set.number("cambi_vis_lum_threshold"),
            1 << set.integer("max_log_contrast")),
        set.integer("window_size"),
        set.number(set.changed().containsKey("topk") ? "topk" : "cambi_topk"),
        set.integer("cambi_high_res_speedup"),
        set.number("cambi_max_val"));
  }

  public static SpeedOptions speed(FeatureSet set) {
    return new SpeedOptions(
        set.number("speed_kernelscale"),
        set.number("speed_prescale"),
        Interpolation.valueOf(set.text("speed_prescale_method").toUpperCase(Locale.ROOT)),
        set.number("speed_sigma_nn"),
        set.number("speed_nn_floor"),
        set.integer("speed_weight_var_mode"),
        set.number("speed_max_val"));
  }

  /** Throws IllegalArgumentException if options that are each in range do not go together. */
  static void check(FeatureSet set) {
    switch (set.extractor()) {
      case ADM -> adm(set);
      case VIF, MOTION, CAMBI, SPEED_CHROMA -> {}
    }
  }
}
