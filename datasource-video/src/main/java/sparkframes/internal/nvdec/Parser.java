package sparkframes.internal.nvdec;

import com.sun.jna.CallbackReference;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.memory.Resource;

/** NVIDIA's bitstream parser, which calls its listener from inside {@link #parse}. */
final class Parser implements Resource {
  /** What the parser finds. An exception stops it, and comes out of the call that fed it. */
  interface Listener {
    /** Returns how many decode surfaces the parser may use. */
    int onSequence(Sequence sequence);

    void onDecode(int surface, boolean isSecondField, Pointer picture);

    void onDisplay(int surface);
  }

  private static final long END_OF_STREAM = 1;
  private static final long END_OF_PICTURE = 8;
  private static final int DECODE_EVEN_IF_DAMAGED = 100;

  /** JNA frees a callback's native stub once the object is collected. */
  private final List<Cuvid.ParserCallback> callbacks;

  private final Memory packet = Cuvid.struct(32);
  private long handle;
  private @Nullable Throwable failure;

  Parser(NvdecCodec codec, Listener listener) {
    callbacks =
        List.of(
            guarded(format -> listener.onSequence(Sequence.read(codec, format))),
            guarded(
                picture -> {
                  boolean isSecondField = picture.getInt(12) != 0 && picture.getInt(20) != 0;
                  listener.onDecode(picture.getInt(8), isSecondField, picture);
                  return 1;
                }),
            guarded(
                display -> {
                  listener.onDisplay(display.getInt(0));
                  return 1;
                }));
    // A CUVIDPARSERPARAMS with no display delay: the listener keeps its own queue.
    try (Memory parameters = Cuvid.struct(136);
        Memory handleOut = Cuvid.struct(8)) {
      parameters.setInt(0, codec.cuvidId);
      parameters.setInt(4, 1);
      parameters.setInt(12, DECODE_EVEN_IF_DAMAGED);
      for (int i = 0; i < callbacks.size(); i++) {
        parameters.setPointer(48 + 8L * i, CallbackReference.getFunctionPointer(callbacks.get(i)));
      }
      Cuvid.check(
          Cuvid.cuvidCreateVideoParser(handleOut, parameters),
          "create a parser",
          ErrorCode.UNSUPPORTED_FORMAT);
      handle = handleOut.getLong(0);
    }
  }

  /** Feeds one whole picture, which is then decoded at once and not with the next packet. */
  void parse(long address, int sizeBytes) {
    feed(END_OF_PICTURE, address, sizeBytes);
  }

  void finish() {
    feed(END_OF_STREAM, 0, 0);
  }

  @Override
  public void close() {
    if (handle != 0) {
      Cuvid.cuvidDestroyVideoParser(handle);
      handle = 0;
      packet.close();
    }
  }

  private void feed(long flags, long address, int sizeBytes) {
    packet.setLong(0, flags);
    packet.setLong(8, sizeBytes);
    packet.setLong(16, address);
    int result = Cuvid.cuvidParseVideoData(handle, packet);
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (failure != null) {
      throw new FramesException(ErrorCode.INTERNAL, "Decoding failed: " + failure, failure);
    }
    Cuvid.check(result, "parse a packet", ErrorCode.CORRUPT_INPUT);
  }

  private Cuvid.ParserCallback guarded(ToIntFunction<Pointer> body) {
    return (unused, argument) -> {
      try {
        return failure == null ? body.applyAsInt(argument) : 0;
      } catch (Throwable e) {
        failure = e;
        return 0;
      }
    };
  }
}
