package sparkframes.internal.decode;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.bitstream.PacketInfo;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.value.Frame;

/**
 * Decodes one range on idle cores while NVDEC has more work than it can do, and uploads the frames.
 * It refuses to go on once NVDEC would finish the range sooner.
 */
final class SpareCorePictures implements PictureDecoder {
  /** For fewer pixels than this, opening FFmpeg's decoder costs more than NVDEC is spared. */
  private static final long LEAST_PIXELS = 20_000_000;

  private static final int PICTURES_TO_KNOW_PACE = 8;

  /** H.264 keeps up to 17 pictures, and each of FFmpeg's threads works on one more. */
  private static final int MOST_FRAMES_IN_DECODER = 21;

  private final Scope owned;
  private final EngineLoad engines;
  private final GpuStream stream;
  private final SoftwarePictures software;
  private final long rangePixels;
  private final long rangePictures;
  private final long startedAt = System.nanoTime();
  private int sentPictures;

  private SpareCorePictures(
      ReadContext context, GpuStream stream, long pixels, int threads, Scope loans) {
    this.stream = stream;
    engines = context.policy().engines().orElseThrow();
    rangePixels = pixels;
    rangePictures = pixels / context.firstFormat().width() / context.firstFormat().height();
    owned = loans;
    software = owned.own(new SoftwarePictures(context, threads));
  }

  /** Empty unless the range may leave NVDEC, NVDEC can spare the thread, and the host has room. */
  static Optional<PictureDecoder> openIfItHelps(
      ReadContext context, GpuStream stream, DecodeRange range) {
    long pixels = range.pixels(context.index());
    if (!context.policy().sharesWithCores() || pixels < LEAST_PIXELS) {
      return Optional.empty();
    }
    try (Scope unlessOpened = new Scope()) {
      Scope loans = unlessOpened.own(new Scope());
      Optional<PictureDecoder> opened =
          context
              .workspace()
              .borrowHost((long) MOST_FRAMES_IN_DECODER * context.firstFormat().sizeBytes())
              .map(loans::own)
              .flatMap(memory -> context.policy().engines().orElseThrow().moveToCores())
              .map(loans::own)
              .map(loan -> new SpareCorePictures(context, stream, pixels, loan.cores(), loans));
      opened.ifPresent(decoder -> unlessOpened.keepAll());
      return opened;
    }
  }

  @Override
  public boolean blamesRightPacket() {
    return false;
  }

  @Override
  public boolean goesOnAfterError() {
    return false;
  }

  @Override
  public Optional<String> send(Packet packet, int number, PacketInfo info, Pictures pictures) {
    if (sentPictures >= PICTURES_TO_KNOW_PACE
        && engines.wouldDecodeWithin(rangePixels, nanosLeft())) {
      return Optional.of("NVDEC is free");
    }
    sentPictures++;
    return software.send(packet, number, info, new Uploader(stream, pictures));
  }

  @Override
  public Optional<String> drain(Pictures pictures) {
    return software.drain(new Uploader(stream, pictures));
  }

  private double nanosLeft() {
    return (double) (System.nanoTime() - startedAt) / sentPictures * (rangePictures - sentPictures);
  }

  @Override
  public void close() {
    owned.close();
  }

  private record Uploader(GpuStream stream, Pictures receiver) implements Pictures {
    @Override
    public boolean wants(long packet) {
      return receiver.wants(packet);
    }

    @Override
    public void accept(long packet, @Nullable DecodedPicture picture, boolean damaged) {
      receiver.accept(packet, picture == null ? null : upload(picture), damaged);
    }

    private DecodedPicture upload(DecodedPicture onHost) {
      try (onHost) {
        Frame frame = onHost.frame();
        return new DecodedPicture(
            new Frame(frame.format(), stream.upload(frame.pixels())), onHost.header());
      }
    }
  }
}
