package sparkframes.internal.nvdec;

import com.sun.jna.Callback;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.Optional;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** The driver's libnvcuvid. Callers lay out its structs as 64-bit Linux does. */
final class Cuvid {
  private static final int OUT_OF_MEMORY = 2;
  private static final int NOT_SUPPORTED = 801;

  private static final Optional<String> LOAD_FAILURE = load();

  /** A parser callback: 0 stops the parser. No exception may leave it. */
  public interface ParserCallback extends Callback {
    int invoke(Pointer userData, Pointer argument);
  }

  private Cuvid() {}

  static Optional<String> loadFailure() {
    return LOAD_FAILURE;
  }

  static native int cuvidGetDecoderCaps(Pointer capabilities);

  static native int cuvidCreateVideoParser(Pointer parserOut, Pointer parameters);

  static native int cuvidParseVideoData(long parser, Pointer packet);

  static native int cuvidDestroyVideoParser(long parser);

  static native int cuvidCreateDecoder(Pointer decoderOut, Pointer parameters);

  static native int cuvidDecodePicture(long decoder, Pointer picture);

  static native int cuvidGetDecodeStatus(long decoder, int surface, Pointer statusOut);

  static native int cuvidMapVideoFrame64(
      long decoder, int surface, Pointer addressOut, Pointer pitchOut, Pointer parameters);

  static native int cuvidUnmapVideoFrame64(long decoder, long address);

  static native int cuvidDestroyDecoder(long decoder);

  /** A zeroed struct. */
  static Memory struct(int sizeBytes) {
    Memory memory = new Memory(sizeBytes);
    memory.clear();
    return memory;
  }

  /** Throws with the given code unless the result itself says what is wrong. */
  static void check(int result, String action, ErrorCode otherwise) {
    if (result == 0) {
      return;
    }
    ErrorCode code =
        switch (result) {
          case OUT_OF_MEMORY -> ErrorCode.OUT_OF_MEMORY;
          case NOT_SUPPORTED -> ErrorCode.UNSUPPORTED_FORMAT;
          default -> isContextFailure(result) ? ErrorCode.DEVICE_FAILURE : otherwise;
        };
    throw new FramesException(
        code, "NVDEC could not %s (CUDA error %d).".formatted(action, result));
  }

  /** CUDA numbers the errors that end a context, such as an illegal address, in the 700s. */
  private static boolean isContextFailure(int result) {
    return result / 100 == 7;
  }

  private static Optional<String> load() {
    if (!Platform.isLinux() || !Platform.is64Bit()) {
      return Optional.of("NVDEC is used on 64-bit Linux only");
    }
    try {
      Native.register(Cuvid.class, "libnvcuvid.so.1");
      return Optional.empty();
    } catch (UnsatisfiedLinkError e) {
      return Optional.of(
          "libnvcuvid.so.1 cannot be loaded; in a container, add 'video' to"
              + " NVIDIA_DRIVER_CAPABILITIES");
    }
  }
}
