package sparkframes.internal.demux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_ERROR;
import static org.bytedeco.ffmpeg.global.avutil.av_log_set_level;
import static org.bytedeco.ffmpeg.global.avutil.av_strerror;
import static org.bytedeco.ffmpeg.global.avutil.setLogCallback;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.bytedeco.ffmpeg.avutil.LogCallback;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/**
 * What all callers of FFmpeg share: its log, its error texts, and views of its memory. Memory is
 * always taken from FFmpeg's allocator, because JavaCPP's own waits for the garbage collector.
 */
public final class Libav {
  private static final ThreadLocal<@Nullable String> FIRST_ERROR = new ThreadLocal<>();

  private static final LogCallback LOG =
      new LogCallback() {
        @Override
        public void call(int level, BytePointer line) {
          if (level <= AV_LOG_ERROR && FIRST_ERROR.get() == null) {
            FIRST_ERROR.set(line.getString(UTF_8));
          }
        }
      }.retainReference();

  private Libav() {}

  /** Keeps FFmpeg's log off stderr, and its errors for {@link #takeLoggedError}. */
  public static void captureLog() {
    av_log_set_level(AV_LOG_ERROR);
    setLogCallback(LOG);
    FIRST_ERROR.remove();
  }

  /** The first error that FFmpeg logged on this thread since the last call. */
  public static Optional<String> takeLoggedError() {
    String line = FIRST_ERROR.get();
    if (line == null) {
      return Optional.empty();
    }
    FIRST_ERROR.remove();
    return Optional.of(line.replaceAll("^(\\[[^]]*] )+|[.!\\s]+$", "").replaceAll("\\p{Cc}", " "));
  }

  /** Why a call failed: what FFmpeg logged, or else the meaning of its status. */
  public static String reason(int status) {
    return takeLoggedError().orElseGet(() -> describe(status));
  }

  public static String describe(int status) {
    byte[] text = new byte[128];
    av_strerror(status, text, text.length);
    int length = 0;
    while (text[length] != 0) {
      length++;
    }
    return new String(text, 0, length, UTF_8);
  }

  /** For calls that no input can make fail. */
  public static int check(int status, String action) {
    if (status < 0) {
      throw new FramesException(
          ErrorCode.INTERNAL, "FFmpeg could not %s: %s.".formatted(action, reason(status)));
    }
    return status;
  }

  public static boolean isNull(@Nullable Pointer pointer) {
    return pointer == null || pointer.isNull();
  }

  public static <T extends Pointer> T allocated(@Nullable T pointer) {
    if (pointer == null || pointer.isNull()) {
      throw new FramesException(ErrorCode.OUT_OF_MEMORY, "FFmpeg ran out of host memory.");
    }
    return pointer;
  }

  /** A big-endian view of native memory. */
  public static ByteBuffer view(@Nullable Pointer start, long sizeBytes) {
    if (start == null || sizeBytes == 0) {
      return ByteBuffer.allocate(0);
    }
    return new com.sun.jna.Pointer(start.address())
        .getByteBuffer(0, sizeBytes)
        .order(java.nio.ByteOrder.BIG_ENDIAN);
  }

  public static BytePointer pointerTo(long nativeAddress) {
    return new BytePointer(new Address(nativeAddress));
  }

  private static final class Address extends Pointer {
    Address(long nativeAddress) {
      address = nativeAddress;
    }
  }
}
