package sparkframes.internal.scan.options;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;

/** How each video is read. */
public record ScanOptions(
    FrameRange range,
    Sampling sampling,
    @Nullable Integer streamIndex,
    boolean rotate,
    OnError onError,
    boolean ignoreMissingFiles)
    implements Serializable {

  public static final List<String> NAMES =
      List.of(
          "fps",
          "every",
          "frames_per_video",
          "keyframes_only",
          "indices",
          "start_s",
          "end_s",
          "start_frame",
          "end_frame",
          "stream",
          "rotate",
          "on_error",
          "ignoreMissingFiles",
          "ignoreCorruptFiles");

  public static ScanOptions from(OptionValues options) {
    return from(options, OnError.FAIL);
  }

  public static ScanOptions from(OptionValues options, OnError byDefault) {
    return new ScanOptions(
        FrameRange.from(options),
        Sampling.from(options),
        options
            .wholeNumber("stream", 0)
            .map(index -> (int) Math.min(index, Integer.MAX_VALUE))
            .orElse(null),
        options.flag("rotate").orElse(true),
        OnError.from(options, byDefault),
        options.flag("ignoreMissingFiles").orElseGet(() -> SQLConf.get().ignoreMissingFiles()));
  }

  /** Empty for the stream that FFmpeg thinks best. */
  public OptionalInt stream() {
    return streamIndex == null ? OptionalInt.empty() : OptionalInt.of(streamIndex);
  }

  /** The frames that the range and the sampling options leave. */
  public FrameSelection sample(VideoIndex index) {
    return sampling.select(index, range);
  }

  /** Whether a failure is a missing file that is to be passed over in silence. */
  public boolean ignores(FramesException failure) {
    return ignoreMissingFiles && failure.code() == ErrorCode.FILE_NOT_FOUND;
  }

  /**
   * Applies {@code on_error} to a failure: throws it, or gives the text of its error row, if it
   * gets one.
   */
  public Optional<String> tolerate(FramesException failure) {
    if (ignores(failure)) {
      return Optional.empty();
    }
    if (onError == OnError.FAIL || !OnError.isFaultOfFile(failure)) {
      throw failure;
    }

    return onError == OnError.ROW ? Optional.ofNullable(failure.getMessage()) : Optional.empty();
  }
}
