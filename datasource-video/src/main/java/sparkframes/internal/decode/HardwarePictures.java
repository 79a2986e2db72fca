package sparkframes.internal.decode;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.bitstream.FieldOrders;
import sparkframes.internal.bitstream.NalFraming;
import sparkframes.internal.bitstream.PacketInfo;
import sparkframes.internal.bitstream.PictureParser;
import sparkframes.internal.codec.FormatProbe;
import sparkframes.internal.codec.PictureHeader;
import sparkframes.internal.demux.Bytes;
import sparkframes.internal.demux.CodecParameters;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.nvdec.HardwareFormat;
import sparkframes.internal.nvdec.Nvdec;
import sparkframes.internal.nvdec.NvdecDecoder;
import sparkframes.internal.value.Frame;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.workspace.Counter;

/**
 * Decodes on NVDEC, giving frames on the device with the pixel format and colour tags that FFmpeg
 * would give them. It throws UNSUPPORTED_FORMAT or OUT_OF_MEMORY where NVDEC cannot go on, so that
 * the caller can change to software.
 */
final class HardwarePictures implements PictureDecoder, NvdecDecoder.Output {
  private static final int FORMATS_KEPT = 64;

  private record Shown(long packet, boolean wanted) {}

  private final ReadContext context;
  private final Nvdec nvdec;
  private final GpuStream stream;
  private final CodecParameters parameters;
  private final @Nullable NalFraming framing;
  private final Packet annexB = new Packet();

  /**
   * Present where pictures are to be deinterlaced. NVDEC's idea of field order is not always
   * FFmpeg's, so it gets only pictures that are surely top field first or progressive.
   */
  private final Optional<FieldOrders> fieldOrders;

  /** The header that holds from each of these packet numbers on. */
  private final TreeMap<Long, PictureHeader> headerFromPacket = new TreeMap<>();

  /**
   * The pictures that NVDEC has shown and the receiver has not heard of yet. A wanted picture is
   * copied a few pictures later, so the unwanted ones behind it wait here to keep the order.
   */
  private final Deque<Shown> shown = new ArrayDeque<>();

  private @Nullable NvdecDecoder decoder;
  private @Nullable Pictures receiver;

  /** Identifies the headers in force; null before the first packet after a drain. */
  private @Nullable Bytes signature;

  HardwarePictures(ReadContext context, Nvdec nvdec, GpuStream stream) {
    this.context = context;
    this.nvdec = nvdec;
    this.stream = stream;
    parameters = context.index().decoderParameters();
    framing = PictureParser.usesNalUnits(parameters) ? NalFraming.of(parameters) : null;
    fieldOrders =
        context.presentation().options().deinterlaces()
            ? FieldOrders.of(parameters)
            : Optional.empty();
  }

  static HardwareFormat hardwareFormat(CodecParameters parameters, FrameFormat format) {
    return new HardwareFormat(
        parameters.codecName(), format.width(), format.height(), format.pixelFormat());
  }

  @Override
  public boolean blamesRightPacket() {
    return true;
  }

  @Override
  public boolean goesOnAfterError() {
    return false;
  }

  @Override
  public Optional<String> send(Packet packet, int number, PacketInfo info, Pictures pictures) {
    receiver = pictures;
    if (fieldOrders.isPresent() && fieldOrders.get().mayBeBottomFirst(packet)) {
      throw unsupported(
          "only FFmpeg's decoder can tell its field order, which deinterlacing needs");
    }
    boolean isFirst = signature == null;
    if (isFirst || (info.key() && changesHeaders(info))) {
      Optional<PictureHeader> header =
          FormatProbe.headerOf(context.source().name(), parameters, packet, signatureOf(info));
      if (header.isEmpty()) {
        return Optional.of("its keyframe does not decode");
      }
      begin(number, header.get().withTopFieldFirst());
      signature = info.signature();
    }
    Packet sent = packet;
    if (framing != null) {
      // After each drain the decoder has a new parser, so the first packet needs the container's
      // parameter sets in front.
      List<ByteBuffer> pieces = framing.annexBPieces(packet.bytes(), isFirst);
      if (pieces.isEmpty()) {
        return Optional.of("a packet's framing is broken");
      }
      if (framing.hasZerosAtEnd(pieces)) {
        throw unsupported("a picture ends in zeros, which NVDEC cannot tell from damage");
      }
      NalFraming.writeAnnexB(pieces, annexB.allocate(NalFraming.annexBBytes(pieces), false));
      sent = annexB;
    }
    long address = sent.pointer().data().address();
    int sizeBytes = sent.sizeBytes();
    return refusal(() -> Objects.requireNonNull(decoder).send(address, sizeBytes, number));
  }

  @Override
  public Optional<String> drain(Pictures pictures) {
    receiver = pictures;
    Optional<String> error = decoder == null ? Optional.empty() : refusal(decoder::drain);
    signature = null;
    shown.clear();
    headerFromPacket.clear();
    return error;
  }

  @Override
  public boolean wants(long packet) {
    context.counters().increment(Counter.FRAMES_NVDEC);
    boolean wanted = receiver().wants(packet);
    shown.add(new Shown(packet, wanted));
    reportUnwanted();
    return wanted;
  }

  @Override
  public void accept(NvdecDecoder.Picture picture) {
    Map.Entry<Long, PictureHeader> latest = headerFromPacket.floorEntry(picture.tag());
    if (latest == null || !fits(picture, latest.getValue().format())) {
      picture.pixels().close();
      throw unsupported("its frames change size between keyframes");
    }
    shown.poll();
    if (picture.concealed()) {
      picture.pixels().close();
      receiver().accept(picture.tag(), null, true);
    } else {
      Frame frame = new Frame(latest.getValue().format(), picture.pixels());
      receiver().accept(picture.tag(), new DecodedPicture(frame, latest.getValue()), false);
    }
    reportUnwanted();
  }

  /** Where a keyframe has no headers, as is usual in MP4, the container's decide its format. */
  private Bytes signatureOf(PacketInfo info) {
    return info.signature().isEmpty() && framing != null && framing.containerHasOneSequence()
        ? parameters.extradata()
        : info.signature();
  }

  /** A keyframe that carries no parameter sets changes nothing: the earlier ones still hold. */
  private boolean changesHeaders(PacketInfo info) {
    return (framing == null || info.restatesHeaders())
        && !Objects.equals(info.signature(), signature);
  }

  private void begin(long packet, PictureHeader header) {
    HardwareFormat asked = hardwareFormat(parameters, header.format());
    Optional<String> reason = nvdec.whyUnsupported(asked);
    if (reason.isPresent()) {
      throw unsupported(reason.get());
    }
    if (decoder == null) {
      decoder = nvdec.open(asked, stream, context.counters(), this);
    }
    headerFromPacket.put(packet, header);
    if (headerFromPacket.size() > FORMATS_KEPT) {
      headerFromPacket.pollFirstEntry();
    }
  }

  private static boolean fits(NvdecDecoder.Picture picture, FrameFormat format) {
    return picture.width() == format.width()
        && picture.height() == format.height()
        && picture.pixelFormat().bitDepth() == format.pixelFormat().bitDepth()
        && picture.pixels().sizeBytes() == format.sizeBytes();
  }

  private void reportUnwanted() {
    while (!shown.isEmpty() && !shown.getFirst().wanted()) {
      receiver().accept(shown.removeFirst().packet(), null, false);
    }
  }

  /** Runs a decoder call, and gives the reason if the decoder refused the data as corrupt. */
  private Optional<String> refusal(Runnable step) {
    try {
      step.run();
      return Optional.empty();
    } catch (FramesException e) {
      if (e.code() != ErrorCode.CORRUPT_INPUT) {
        throw e;
      }
      closeDecoder();
      return Optional.of(e.sentence().replaceFirst("\\.$", ""));
    }
  }

  private Pictures receiver() {
    return Objects.requireNonNull(receiver);
  }

  private static FramesException unsupported(String reason) {
    return new FramesException(ErrorCode.UNSUPPORTED_FORMAT, reason + ".");
  }

  private void closeDecoder() {
    NvdecDecoder closing = decoder;
    decoder = null;
    if (closing != null) {
      closing.close();
    }
  }

  @Override
  public void close() {
    annexB.close();
    fieldOrders.ifPresent(FieldOrders::close);
    closeDecoder();
  }
}
