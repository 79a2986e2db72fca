package sparkframes.internal.codec;

import static org.bytedeco.ffmpeg.global.avcodec.*;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_TIFF;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP8;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP9;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_KEY;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder_by_name;
import static org.bytedeco.ffmpeg.global.avutil.*;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.demux.CodecParameters;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.demux.SizeLimit;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.ffmpeg.FfmpegErrors;
import sparkframes.internal.ffmpeg.FfmpegLibraries;
import sparkframes.internal.ffmpeg.Handles;
import sparkframes.internal.ffmpeg.Pointers;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.value.FrameFormat;

/** FFmpeg's own decoder for a stream: the definition of which frames a file has. */
public final class SoftwareDecoder implements Resource {
  /** The fastest decoder for AV1, which the bundled FFmpeg lacks. */
  public static final String DAV1D = "libdav1d";

  /**
   * These decoders flag each picture that they had to repair. The others report damage only when
   * told to fail on it; told so, these would also fail on the harmless gaps after a seek.
   */
  private static final Set<Integer> MARKS_DAMAGE =
      Set.of(AV_CODEC_ID_H264, AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4);

  private static final int FAIL_ON_DAMAGE = AV_EF_EXPLODE | AV_EF_CRCCHECK;

  /** FFmpeg's own decoders for these codecs leave out the alpha channel. */
  private static final Map<Integer, String> ALPHA_DECODERS =
      Map.of(AV_CODEC_ID_VP8, "libvpx", AV_CODEC_ID_VP9, "libvpx-vp9");

  private static final int MOST_ERRORS_IN_A_ROW = 64;

  private final String name;
  private final AVCodecContext context;
  private final AVFrame frame;
  private final SoftwarePicture picture;
  private final MetadataScreen screen;
  private final boolean decodesAlpha;
  private final Scope owned = new Scope();

  /**
   * Told to fail on damage, the TIFF decoder also fails on any tag that it does not know. So its
   * log is read instead, which works only on the caller's thread.
   */
  private final boolean onlyLogsDamage;

  /**
   * Opens a decoder for the video called {@code name}.
   *
   * @param x264Build the encoder's build from the stream's first packet, or -1. FFmpeg works around
   *     faults of old builds, and after a seek would not learn of them.
   */
  public SoftwareDecoder(String name, CodecParameters parameters, int x264Build, int threads) {
    this.name = name;
    FfmpegLibraries.load();
    FfmpegErrors.clearLog();
    AVCodec codec = decoderFor(name, parameters);
    decodesAlpha = ALPHA_DECODERS.containsValue(codec.name().getString());
    onlyLogsDamage = parameters.codecId() == AV_CODEC_ID_TIFF;
    try (Scope onFailure = new Scope()) {
      onFailure.own(owned);
      frame = Handles.frame(owned);
      picture = owned.own(new SoftwarePicture(name, frame));
      context = open(codec, parameters, x264Build, onlyLogsDamage ? 1 : threads);
      screen = owned.own(MetadataScreen.of(parameters));
      onFailure.keepAll();
    }
  }

  private static AVCodec decoderFor(String name, CodecParameters parameters) {
    String alphaDecoder =
        parameters.hasAlphaBeside() ? ALPHA_DECODERS.get(parameters.codecId()) : null;
    AVCodec codec =
        alphaDecoder == null
            ? avcodec_find_decoder(parameters.codecId())
            : avcodec_find_decoder_by_name(alphaDecoder);
    if (Pointers.isNull(codec)) {
      throw new FramesException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "Cannot decode %s: there is no decoder for its codec, %s%s."
              .formatted(name, parameters.codecName(), alphaDecoder == null ? "" : " with alpha"));
    }
    return codec;
  }

  /**
   * A decoder that is to fail on damage is told so only once it is open, or it would refuse faulty
   * metadata in the container's headers. Threads copy the setting while it opens, so with such
   * headers there is one thread.
   */
  private AVCodecContext open(
      AVCodec codec, CodecParameters parameters, int x264Build, int threads) {
    AVCodecContext opened = Handles.codecContext(owned, codec);
    configure(opened, parameters, x264Build, threads);
    // With threads, a picture can come out before it is flagged, so damage must fail instead.
    opened.err_recognition(threads > 1 ? FAIL_ON_DAMAGE : 0);
    int status = avcodec_open2(opened, codec, (AVDictionary) null);
    if (status < 0 && threads > 1) {
      return open(codec, parameters, x264Build, 1);
    }
    if (status < 0) {
      throw new FramesException(
          ErrorCode.CORRUPT_INPUT,
          "Cannot decode %s: %s.".formatted(name, FfmpegErrors.reason(status)));
    }
    if (!MARKS_DAMAGE.contains(parameters.codecId()) && !onlyLogsDamage) {
      opened.err_recognition(FAIL_ON_DAMAGE);
    }
    return opened;
  }

  private static void configure(
      AVCodecContext context, CodecParameters parameters, int x264Build, int threads) {
    parameters.copyTo(context);
    // Without UNALIGNED, FFmpeg crops less on the left than the stream says.
    context.flags(AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_UNALIGNED | AV_CODEC_FLAG_COPY_OPAQUE);
    context.max_pixels((long) FrameFormat.MAX_SIDE * FrameFormat.MAX_SIDE);
    // Slice threads would turn off the check for damage in H.264.
    context.thread_count(threads).thread_type(AVCodecContext.FF_THREAD_FRAME);

    if (x264Build >= 0) {
      av_opt_set_int(context, "x264_build", x264Build, AV_OPT_SEARCH_CHILDREN);
    }
  }

  /** FFmpeg's name for the decoder that it uses for a codec, such as {@code libdav1d} for AV1. */
  public static Optional<String> nameFor(String codecName) {
    FfmpegLibraries.load();
    return Optional.ofNullable(avcodec_descriptor_get_by_name(codecName))
        .map(codec -> avcodec_find_decoder(codec.id()))
        .map(decoder -> decoder.name().getString());
  }

  /** What the user would gain from dav1d, unless it is in use. */
  public static Optional<String> dav1dAdvice() {
    return nameFor("av1").equals(Optional.of(DAV1D))
        ? Optional.empty()
        : Optional.of(
            "AV1 decodes over twice as fast with dav1d; name an FFmpeg 8 that has it in %s."
                .formatted(Settings.FFMPEG_DIR.key()));
  }

  /** Whether overwritten picture data nearly always shows as an error, rather than as garbage. */
  public static boolean noticesDamage(CodecParameters parameters) {
    return MARKS_DAMAGE.contains(parameters.codecId()) || parameters.codecId() == AV_CODEC_ID_AV1;
  }

  /** Leaves out work that changes only pixels, for callers that just count pictures. */
  public void skipPixelWork() {
    context.skip_loop_filter(AVDISCARD_ALL).skip_idct(AVDISCARD_ALL);
  }

  /** How many pictures the decoder has found that it must hold back. */
  public int reorderDelay() {
    return context.has_b_frames();
  }

  /**
   * Feeds a packet and hands over the pictures that are then ready, each valid during its call.
   *
   * @return the first error, after which decoding can go on
   */
  public Optional<String> send(Packet packet, Consumer<SoftwarePicture> pictures) {
    if (packet.sizeBytes() > 0) {
      screen.mend(packet);
    }
    // An empty packet would mean the end of the stream.
    return packet.sizeBytes() == 0 ? Optional.empty() : exchange(packet.pointer(), pictures);
  }

  /** Hands over the remaining pictures, and forgets all but the stream's headers. */
  public Optional<String> drain(Consumer<SoftwarePicture> pictures) {
    Optional<String> error = exchange(null, pictures);
    avcodec_flush_buffers(context);
    return error;
  }

  private Optional<String> exchange(@Nullable AVPacket packet, Consumer<SoftwarePicture> pictures) {
    FfmpegErrors.clearLog();
    int status = avcodec_send_packet(context, packet);
    String error = status < 0 ? FfmpegErrors.reason(status) : null;
    if (error == null && onlyLogsDamage) {
      error = FfmpegErrors.takeLogged().orElse(null);
    }
    // Such a decoder gives the damaged picture all the same.
    boolean dropsPicture = onlyLogsDamage && error != null;
    for (int errors = 0; errors < MOST_ERRORS_IN_A_ROW; ) {
      status = avcodec_receive_frame(context, frame);
      if (FfmpegErrors.isExhausted(status)) {
        break;
      }
      if (status < 0) {
        error = error == null ? FfmpegErrors.reason(status) : error;
        errors++;
        continue;
      }
      try {
        // libvpx marks no keyframes, but it gives each picture at once, for the packet just sent.
        if (decodesAlpha && packet != null && (packet.flags() & AV_PKT_FLAG_KEY) != 0) {
          frame.flags(frame.flags() | AVFrame.AV_FRAME_FLAG_KEY);
        }
        // With threads, the picture that failed may follow its error, and bear no mark.
        if (!dropsPicture && (error == null || context.thread_count() == 1)) {
          pictures.accept(picture);
        }
      } finally {
        av_frame_unref(frame);
      }
    }
    SizeLimit.check(name, context.width(), context.height());
    return Optional.ofNullable(error);
  }

  @Override
  public void close() {
    owned.close();
  }
}
