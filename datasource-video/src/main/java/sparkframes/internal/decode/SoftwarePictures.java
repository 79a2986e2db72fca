package sparkframes.internal.decode;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sparkframes.internal.bitstream.PacketInfo;
import sparkframes.internal.codec.PictureHeader;
import sparkframes.internal.codec.SoftwareDecoder;
import sparkframes.internal.codec.SoftwarePicture;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.ffmpeg.FfmpegErrors;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Gauges;
import sparkframes.internal.value.Frame;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.workspace.Counter;

/** FFmpeg's decoder, giving frames in host memory. */
final class SoftwarePictures implements PictureDecoder {
  private static final int MOST_THREADS = 8;

  /** Limits FFmpeg's threads, since each holds pictures in memory that our caps do not count. */
  private static final long MOST_BYTES_IN_THREADS = 256L << 20;

  /** For fewer pixels than this in all, starting FFmpeg's threads takes longer than decoding. */
  private static final long LEAST_PIXELS_FOR_THREADS = 20_000_000;

  private static final Logger LOG = LoggerFactory.getLogger(SoftwarePictures.class);
  private static final AtomicInteger OPEN = new AtomicInteger();
  private static final AtomicBoolean HAS_DECODED_AV1 = new AtomicBoolean();

  private final ReadContext context;
  private final SoftwareDecoder decoder;
  private final int threads;
  private final long earlierConcealments = FfmpegErrors.concealments();
  private boolean closed;

  SoftwarePictures(ReadContext context, int threads) {
    this.context = context;
    this.threads = threads;
    decoder =
        new SoftwareDecoder(
            context.source().name(),
            context.index().decoderParameters(),
            context.index().x264Build(),
            threads);
    OPEN.incrementAndGet();
    if (context.index().decoderParameters().codecId() == AV_CODEC_ID_AV1
        && !HAS_DECODED_AV1.getAndSet(true)) {
      SoftwareDecoder.dav1dAdvice().ifPresent(LOG::warn);
    }
  }

  /**
   * How many threads a new decoder gets: the cores divided among this JVM's open decoders, so 1
   * when every core already decodes. Without a GPU, each running task counts as a decoder, or the
   * first task of a stage would take the cores that the others are about to need.
   */
  static int threadsFor(ReadContext context) {
    if (context.index().cost(context.wanted()) < LEAST_PIXELS_FOR_THREADS) {
      return 1;
    }
    Gauges executor = Gauges.read();
    int decoders = Math.max(OPEN.get() + 1, executor.openGpus() == 0 ? executor.tasks() : 0);
    long share = Runtime.getRuntime().availableProcessors() / decoders;
    long fitting = MOST_BYTES_IN_THREADS / context.firstFormat().sizeBytes();
    return (int) Math.max(1, Math.min(MOST_THREADS, Math.min(share, fitting)));
  }

  @Override
  public boolean blamesRightPacket() {
    return threads == 1;
  }

  @Override
  public boolean goesOnAfterError() {
    return threads == 1;
  }

  @Override
  public Optional<String> send(Packet packet, int number, PacketInfo info, Pictures pictures) {
    packet.tag(number);
    return decoder.send(packet, byPacket(pictures));
  }

  @Override
  public Optional<String> drain(Pictures pictures) {
    return decoder.drain(byPacket(pictures));
  }

  /**
   * Feeds a packet without marking it with its number, for streams whose frames are only counted.
   */
  void sendUntagged(Packet packet, Consumer<SoftwarePicture> pictures) {
    decoder.send(packet, pictures);
  }

  void drainUntagged(Consumer<SoftwarePicture> pictures) {
    decoder.drain(pictures);
  }

  DecodedPicture copy(SoftwarePicture picture) {
    PictureHeader header = picture.header();
    FrameFormat format = header.format();
    try (Scope onFailure = new Scope()) {
      Frame frame =
          onFailure.own(new Frame(format, context.workspace().allocatePinned(format.sizeBytes())));
      picture.copyTo(frame.pixels());
      onFailure.keepAll();
      return new DecodedPicture(frame, header);
    }
  }

  private Consumer<SoftwarePicture> byPacket(Pictures pictures) {
    return picture -> {
      context.counters().increment(Counter.FRAMES_SOFTWARE);
      boolean damaged = picture.isDamaged() || mayLackItsMark();
      boolean copies = !damaged && pictures.wants(picture.pts());
      pictures.accept(picture.pts(), copies ? copy(picture) : null, damaged);
    };
  }

  /**
   * One of FFmpeg's threads can copy a picture's flags before another has marked it as repaired.
   * The repair is logged before the picture comes out, though. Another decoder's repair is a false
   * alarm, which only has a GOP decoded again.
   */
  private boolean mayLackItsMark() {
    return threads > 1 && FfmpegErrors.concealments() != earlierConcealments;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      OPEN.decrementAndGet();
      decoder.close();
    }
  }
}
