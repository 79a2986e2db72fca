package sparkframes.internal.pairs;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.paired.FormatCheck;
import sparkframes.internal.paired.Metric;
import sparkframes.internal.quality.AsScored;
import sparkframes.internal.quality.MetricFormats;
import sparkframes.internal.quality.cambi.Cambi;
import sparkframes.internal.quality.cambi.CambiOptions;
import sparkframes.internal.quality.model.VmafModels;
import sparkframes.internal.quality.ssim.Ssim;
import sparkframes.internal.quality.vmaf.Features;

/** The metrics' own checks, made while planning, where a failure still has its file's name. */
record ScorableCheck(Set<Metric> metrics, @Nullable VmafModels models, AsScored asScored)
    implements FormatCheck {

  @Override
  public void checkPair(FrameFormat reference, FrameFormat distorted) {
    asScored.requireConvertible(reference, distorted);
  }

  @Override
  public void check(FrameFormat reference) {
    FrameFormat format = asScored.formatFor(reference, reference);
    for (Metric metric : metrics) {
      switch (metric) {
        case VMAF -> Features.check(Objects.requireNonNull(models), format);
        case PSNR -> MetricFormats.requireScorable("PSNR", format);
        case SSIM -> Ssim.check(format);
        case MS_SSIM -> Ssim.checkMultiScale(format);
        case CAMBI -> Cambi.check(format, CambiOptions.DEFAULTS);
      }
    }
  }
}
