package sparkframes.internal.ffmpeg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_ENOMEM;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_ERROR;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_INFO;
import static org.bytedeco.ffmpeg.global.avutil.av_log_set_level;
import static org.bytedeco.ffmpeg.global.avutil.av_strerror;
import static org.bytedeco.ffmpeg.global.avutil.setLogCallback;

import com.sun.jna.Native;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.bytedeco.ffmpeg.avutil.LogCallback;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/**
 * Turns FFmpeg's failures into exceptions. A status says little, so the first error that FFmpeg
 * logs on a thread is kept as the reason, and nothing goes to stderr.
 */
public final class FfmpegErrors {
  private static final ThreadLocal<@Nullable String> FIRST_ERROR = new ThreadLocal<>();
  private static final AtomicLong CONCEALMENTS = new AtomicLong();

  /** A class of its own, because making a callback loads FFmpeg. */
  private static final class LogCapture {
    static final LogCallback CALLBACK =
        new LogCallback() {
          @Override
          public void call(int level, BytePointer line) {
            if (level <= AV_LOG_ERROR && FIRST_ERROR.get() == null) {
              FIRST_ERROR.set(line.getString(UTF_8));
            } else if (level == AV_LOG_INFO && line.getString(UTF_8).contains("concealing ")) {
              CONCEALMENTS.incrementAndGet();
            }
          }
        }.retainReference();
  }

  private FfmpegErrors() {}

  /** Forgets what this thread has logged, so that it is not blamed for a later failure. */
  public static void clearLog() {
    FIRST_ERROR.set(null);
  }

  /** The first error that FFmpeg logged on this thread since the log was last taken or cleared. */
  public static Optional<String> takeLogged() {
    String line = FIRST_ERROR.get();
    if (line == null) {
      return Optional.empty();
    }
    clearLog();
    return Optional.of(line.replaceAll("^(\\[[^]]*] )+|[.!\\s]+$", "").replaceAll("\\p{Cc}", " "));
  }

  /** How many pictures all decoders of this process have said that they had to repair. */
  public static long concealments() {
    return CONCEALMENTS.get();
  }

  /** Why a call failed: what FFmpeg logged, or else the meaning of its status. */
  public static String reason(int status) {
    return takeLogged().orElseGet(() -> meaningOf(status));
  }

  /** Whether a codec or a filter has nothing to give, for now or for good. That is no failure. */
  public static boolean isExhausted(int status) {
    return status == AVERROR_EAGAIN() || status == AVERROR_EOF;
  }

  /** Checks a call that no input can make fail. */
  public static int check(int status, String action) {
    return status < 0 ? check(status, ErrorCode.INTERNAL, "FFmpeg could not " + action) : status;
  }

  /** Throws for a negative status, with FFmpeg's reason after the {@code failure}. */
  public static int check(int status, ErrorCode code, String failure) {
    if (status >= 0) {
      return status;
    }
    if (status == AVERROR_ENOMEM()) {
      throw outOfMemory();
    }
    throw new FramesException(code, "%s: %s.".formatted(failure, reason(status)));
  }

  /** Checks the result of an allocation. */
  public static <T extends Pointer> T allocated(@Nullable T pointer) {
    if (pointer == null || pointer.isNull()) {
      throw outOfMemory();
    }
    return pointer;
  }

  static void captureLog() {
    av_log_set_level(AV_LOG_INFO);
    setLogCallback(LogCapture.CALLBACK);
  }

  private static String meaningOf(int status) {
    byte[] text = new byte[128];
    av_strerror(status, text, text.length);
    return Native.toString(text, UTF_8.name());
  }

  private static FramesException outOfMemory() {
    return new FramesException(ErrorCode.OUT_OF_MEMORY, "FFmpeg ran out of host memory.");
  }
}
