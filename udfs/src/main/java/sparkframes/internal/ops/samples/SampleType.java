package sparkframes.internal.ops.samples;

import java.util.Locale;
import sparkframes.internal.frame.PixelFormat;

/** How one sample is stored. Kernels come in one version for each, named by a suffix. */
public enum SampleType {
  U8,
  U16,
  F32;

  private final String suffix = "_" + name().toLowerCase(Locale.ROOT);

  public static SampleType of(PixelFormat format) {
    return format.isFloat() ? F32 : format.bytesPerSample() == 1 ? U8 : U16;
  }

  /** The name of a kernel's version for this type. */
  public String entry(String kernel) {
    return kernel + suffix;
  }
}
