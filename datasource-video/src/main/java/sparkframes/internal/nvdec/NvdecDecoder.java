package sparkframes.internal.nvdec;

import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.hardware.HardwareDecoder;
import sparkframes.internal.runtime.Counters;

/** One decode: a parser of its own, and a decoder leased for the sequence that it finds. */
final class NvdecDecoder implements HardwareDecoder, Parser.Listener {
  private static final int MAX_SURFACES = 32;

  private final Nvdec nvdec;
  private final NvdecCodec codec;
  private final GpuStream stream;
  private final Counters counters;
  private final Output output;
  private @Nullable Parser parser;
  private @Nullable Sequence sequence;
  private @Nullable Pipeline pipeline;
  private long packetTag;
  private boolean engineIsSuspect;

  NvdecDecoder(Nvdec nvdec, NvdecCodec codec, GpuStream stream, Counters counters, Output output) {
    this.nvdec = nvdec;
    this.codec = codec;
    this.stream = stream;
    this.counters = counters;
    this.output = output;
  }

  @Override
  public void send(long address, int sizeBytes, long tag) {
    stream.gpu().bindThread();
    if (parser == null) {
      parser = new Parser(codec, this);
    }
    packetTag = tag;
    try {
      parser.parse(address, sizeBytes);
    } catch (FramesException e) {
      engineIsSuspect |=
          e.code() == ErrorCode.DEVICE_FAILURE || e.code() == ErrorCode.CORRUPT_INPUT;
      throw e;
    }
  }

  @Override
  public void drain() {
    if (parser == null) {
      return;
    }
    stream.gpu().bindThread();
    try (Parser finishing = parser) {
      parser = null;
      finishing.finish();
    }
    sequence = null;
    if (pipeline != null) {
      pipeline.flush();
    }
  }

  @Override
  public int onSequence(Sequence next) {
    if (codec == NvdecCodec.VP9 && sequence != null && !sequence.equals(next)) {
      // VP9 may go on referring to pictures of the old size, which a new decoder would not have.
      throw new FramesException(
          ErrorCode.UNSUPPORTED_FORMAT, "NVDEC is not used for VP9 whose size changes.");
    }
    nvdec.requireSupported(next.surface());
    int surfaceCount = Math.min(MAX_SURFACES, next.leastSurfaces() + Pipeline.LOOK_AHEAD);
    if (pipeline != null
        && !(pipeline.engine().format().equals(next.surface())
            && pipeline.engine().surfaceCount() >= surfaceCount)) {
      pipeline.flush();
      releaseEngine();
    }
    if (pipeline == null) {
      Engine engine = nvdec.engines().lease(next.surface(), surfaceCount, counters);
      pipeline = new Pipeline(engine, stream, output);
    }
    sequence = next;
    return pipeline.engine().surfaceCount();
  }

  @Override
  public void onDecode(int surface, boolean isSecondField, Pointer picture) {
    if (pipeline != null) {
      pipeline.decode(surface, isSecondField, picture, packetTag);
    }
  }

  @Override
  public void onDisplay(int surface) {
    if (pipeline != null && sequence != null) {
      pipeline.show(surface, packetTag, sequence);
    }
  }

  @Override
  public void close() {
    if (parser != null) {
      parser.close();
      parser = null;
    }
    releaseEngine();
  }

  private void releaseEngine() {
    Pipeline closing = pipeline;
    if (closing == null) {
      return;
    }
    pipeline = null;
    boolean isReusable = false;
    try {
      closing.close();
      isReusable = !engineIsSuspect && stream.gpu().isUsable();
    } finally {
      if (isReusable) {
        nvdec.engines().giveBack(closing.engine());
      } else {
        closing.engine().close();
      }
    }
  }
}
