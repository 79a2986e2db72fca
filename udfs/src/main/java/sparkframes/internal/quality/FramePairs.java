package sparkframes.internal.quality;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.Parameter;

/** Turns the {@code ref} and {@code dist} arguments of a metric into pairs that can be scored. */
public final class FramePairs {
  public static final List<Parameter> PARAMETERS =
      List.of(Parameter.frame("ref"), Parameter.frame("dist"));

  private static final Set<String> HDR_TRANSFERS = Set.of("smpte2084", "arib-std-b67");

  private FramePairs() {}

  /**
   * One pair for each row, valid while the batch is open. The distorted frame is brought to the
   * reference's size, pixel format, range and matrix.
   */
  public static List<FramePair> of(Batch batch, List<Arguments> rows) {
    List<FrameFormat> formats = rows.stream().map(FramePairs::commonFormat).toList();
    List<Frame> references = ScorableFrames.bringTo(batch, column(rows, "ref"), formats);
    List<Frame> distorted = ScorableFrames.bringTo(batch, column(rows, "dist"), formats);
    return IntStream.range(0, rows.size())
        .mapToObj(row -> new FramePair(references.get(row), distorted.get(row)))
        .toList();
  }

  private static List<Frame> column(List<Arguments> rows, String name) {
    return rows.stream().map(row -> row.frame(name)).toList();
  }

  private static FrameFormat commonFormat(Arguments row) {
    FrameFormat reference = row.frame("ref").format();
    FrameFormat distorted = row.frame("dist").format();
    requireSameTransfer(row, reference.color().transfer(), distorted.color().transfer());
    FrameFormat common = ScorableFrames.formatFor(reference);
    if (reference.pixelFormat().family() == PixelFormat.Family.RGB
        && distorted.pixelFormat().family() == PixelFormat.Family.YUV) {
      // RGB has no matrix of its own, and taking the other side's leaves those samples as they are.
      return new FrameFormat(
          common.width(), common.height(), common.pixelFormat(), distorted.color());
    }
    return common;
  }

  private static void requireSameTransfer(Arguments row, String reference, String distorted) {
    boolean isHdr = HDR_TRANSFERS.contains(reference) || HDR_TRANSFERS.contains(distorted);
    if (isHdr && !reference.equals(distorted)) {
      throw row.invalid(
          "dist",
          "has the transfer function %s, but ref has %s; frame_tonemap brings HDR to SDR"
              .formatted(distorted, reference));
    }
  }
}
