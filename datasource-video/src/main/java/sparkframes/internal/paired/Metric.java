package sparkframes.internal.paired;

/** What the {@code metrics} option can ask for. */
public enum Metric {
  VMAF,
  PSNR,
  SSIM,
  MS_SSIM,
  CAMBI
}
