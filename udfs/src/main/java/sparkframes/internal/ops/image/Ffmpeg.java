package sparkframes.internal.ops.image;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.FrameFormat;

/** Small helpers around FFmpeg's calls. */
final class Ffmpeg {
  /** Added to a codec's log levels, it silences the codec: failures become exceptions instead. */
  static final int SILENT = 100;

  private Ffmpeg() {}

  static <T extends Pointer> T allocated(@Nullable T pointer) {
    if (pointer == null || pointer.isNull()) {
      throw outOfMemory();
    }
    return pointer;
  }

  /** Turns a negative status into an exception that gives FFmpeg's reason after the sentence. */
  static void check(int status, ErrorCode code, String sentence) {
    if (status == avutil.AVERROR_ENOMEM()) {
      throw outOfMemory();
    }
    if (status < 0) {
      byte[] text = new byte[256];
      avutil.av_strerror(status, text, text.length);
      throw new FramesException(
          code, "%s (%s).".formatted(sentence, new String(text, StandardCharsets.UTF_8).trim()));
    }
  }

  /** A view of the rows of one plane, which are {@code linesize} apart. */
  static ByteBuffer plane(AVFrame frame, int plane, FrameFormat format) {
    long bytes =
        (long) frame.linesize(plane) * (format.planeHeight(plane) - 1) + format.rowBytes(plane);
    return frame.data(plane).capacity(bytes).asByteBuffer();
  }

  private static FramesException outOfMemory() {
    return new FramesException(
        ErrorCode.OUT_OF_MEMORY, "There is no host memory left to code an image.");
  }
}
