package sparkframes.internal.demux;

import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_FORCE;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_SIZE;
import static org.bytedeco.ffmpeg.global.avformat.avio_alloc_context;
import static org.bytedeco.ffmpeg.global.avformat.avio_context_free;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EXIT;
import static org.bytedeco.ffmpeg.global.avutil.av_free;
import static org.bytedeco.ffmpeg.global.avutil.av_malloc;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.Read_packet_Pointer_BytePointer_int;
import org.bytedeco.ffmpeg.avformat.Seek_Pointer_long_int;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.io.RangedInput;
import sparkframes.internal.memory.Resource;

/** An AVIOContext that takes its bytes from a {@link RangedInput}. */
final class InputBridge implements Resource {
  private static final int BUFFER_BYTES = 32 << 10;
  private static final int SEEK_SET = 0;

  // JavaCPP has room for only ten callbacks of a type, so one pair serves all files, by number.
  private static final Map<Long, InputBridge> OPEN = new ConcurrentHashMap<>();
  private static final AtomicLong NUMBERS = new AtomicLong();

  private static final Read_packet_Pointer_BytePointer_int READ =
      new Read_packet_Pointer_BytePointer_int() {
        @Override
        public int call(Pointer opaque, BytePointer into, int sizeBytes) {
          return bridge(opaque).read(into, sizeBytes);
        }
      }.retainReference();

  private static final Seek_Pointer_long_int SEEK =
      new Seek_Pointer_long_int() {
        @Override
        public long call(Pointer opaque, long offset, int whence) {
          return bridge(opaque).seek(offset, whence & ~AVSEEK_FORCE);
        }
      }.retainReference();

  private final long number = NUMBERS.incrementAndGet();
  private final RangedInput input;
  private final AVIOContext context;
  private long position;
  private long hollowStart;
  private long hollowEnd;
  private @Nullable Throwable failure;

  InputBridge(RangedInput input) {
    this.input = input;
    BytePointer buffer = new BytePointer(Libav.allocated(av_malloc(BUFFER_BYTES)));
    context =
        Libav.allocated(
            avio_alloc_context(buffer, BUFFER_BYTES, 0, Libav.pointerTo(number), READ, null, SEEK));
    OPEN.put(number, this);
  }

  AVIOContext context() {
    return context;
  }

  /** Answers reads within this range without fetching it: their bytes are undefined. */
  void leaveOut(long start, long end) {
    // Unbuffered, so that a packet's read covers its own bytes and no others.
    context.direct(1);
    hollowStart = start;
    hollowEnd = end;
  }

  /** Throws what went wrong inside a callback, where nothing may be thrown. */
  void rethrow() {
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (failure instanceof Error error) {
      throw error;
    }
  }

  private static InputBridge bridge(Pointer opaque) {
    return Objects.requireNonNull(OPEN.get(opaque.address()));
  }

  private int read(BytePointer into, int sizeBytes) {
    if (failure != null) {
      return AVERROR_EXIT;
    }
    try {
      int count =
          position >= hollowStart && position < hollowEnd
              ? (int) Math.min(sizeBytes, hollowEnd - position)
              : input.read(position, Libav.view(into, sizeBytes));
      position += count;
      return count == 0 ? AVERROR_EOF : count;
    } catch (RuntimeException | Error e) {
      failure = e;
      return AVERROR_EXIT;
    }
  }

  private long seek(long offset, int whence) {
    if (whence == AVSEEK_SIZE) {
      return input.sizeBytes();
    }
    if (whence != SEEK_SET || offset < 0) {
      return -1;
    }
    position = offset;
    return offset;
  }

  @Override
  public void close() {
    if (OPEN.remove(number) != null) {
      av_free(context.buffer());
      avio_context_free(context);
    }
  }
}
