package sparkframes.internal.demux;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_ALL;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avformat.*;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_set;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIndexEntry;
import org.bytedeco.ffmpeg.avformat.AVInputFormat;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.io.Cancellation;
import sparkframes.internal.io.RangedInput;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;

/** Gives the packets of one video stream. FFmpeg sees only the input that it is handed. */
public final class Demuxer implements Resource {
  /** Formats that only name other files or hosts. */
  private static final Set<String> LISTS =
      Set.of("concat", "hls", "dash", "imf", "sdp", "vobsub", "webm_dash_manifest");

  /** FFmpeg has a size limit of its own, which some demuxers apply before we see the header. */
  private static final Pattern REFUSED_SIZE =
      Pattern.compile("Picture size (\\d{1,9})x(\\d{1,9}) is invalid");

  /** Enough for the first packets of each stream, where FFmpeg would look at up to 5 MB. */
  private static final int BRIEF_ANALYSIS_BYTES = 128 << 10;

  /** When FFmpeg looks at packets to describe the streams. */
  private enum Analysis {
    ALWAYS,
    UNLESS_HEADER_IS_ENOUGH,
    ONLY_TO_FIND_STREAM
  }

  private final RangedInput input;
  private final InputBridge bridge;
  private final AVFormatContext context;
  private final AVStream stream;
  private final StreamHeader header;
  private final Scope owned = new Scope();
  private boolean leavesOutContents;
  private int packetsRead;
  private @Nullable String complaint;

  /**
   * Opens a container. The input stays the caller's.
   *
   * @param streamIndex empty for the stream that FFmpeg thinks best
   * @param analyze whether FFmpeg looks at packets even where the header should be enough
   */
  public Demuxer(RangedInput input, OptionalInt streamIndex, boolean analyze) {
    this(input, streamIndex, analyze ? Analysis.ALWAYS : Analysis.UNLESS_HEADER_IS_ENOUGH);
  }

  /** For the packets of a stream that is described already. Their timestamps may differ. */
  public static Demuxer reopen(RangedInput input, StreamHeader known) {
    OptionalInt index = OptionalInt.of(known.streamIndex());
    try {
      Demuxer brief = new Demuxer(input, index, Analysis.ONLY_TO_FIND_STREAM);
      if (brief.header.parameters().codecId() == known.parameters().codecId()) {
        return brief;
      }
      brief.close();
    } catch (FramesException e) {
      if (e.code() != ErrorCode.NOT_A_VIDEO) {
        throw e;
      }
    }
    return new Demuxer(input, index, false);
  }

  private Demuxer(RangedInput input, OptionalInt streamIndex, Analysis analysis) {
    this.input = input;
    if (input.sizeBytes() == 0) {
      throw notAVideo("it is empty");
    }
    Libav.captureLog();
    try (Scope onFailure = new Scope()) {
      onFailure.own(owned);
      bridge = owned.own(new InputBridge(input));
      AVInputFormat format = recognize(bridge);
      String container = format.name().getString();
      AVFormatContext opened = openContainer(bridge, format);
      owned.own(() -> avformat_close_input(opened));
      context = opened;
      videoStreams().forEach(this::checkSize);
      boolean analyzed =
          switch (analysis) {
            case ALWAYS -> true;
            case UNLESS_HEADER_IS_ENOUGH -> !headerIsEnough(container, streamIndex);
            case ONLY_TO_FIND_STREAM ->
                videoStreams().stream().noneMatch(it -> it.index() == streamIndex.orElseThrow());
          };
      if (analyzed) {
        if (analysis == Analysis.ONLY_TO_FIND_STREAM) {
          context.probesize(BRIEF_ANALYSIS_BYTES).skip_estimate_duration_from_pts(1);
        }
        // A failure leaves some stream undescribed; if it is ours, its decoder will say so.
        avformat_find_stream_info(context, (PointerPointer<?>) null);
        bridge.rethrow();
      }
      stream = choose(streamIndex);
      checkSize(stream);
      boolean hasTimestamps = (format.flags() & AVFMT_NOTIMESTAMPS) == 0;
      header = StreamHeader.of(container, stream, hasTimestamps, analyzed);
      discardOtherStreams();
      onFailure.keepAll();
    }
  }

  public StreamHeader header() {
    return header;
  }

  /** From now on an MP4's packets come from its tables alone, with undefined contents. */
  public void leaveOutContents() {
    context.flags(context.flags() | AVFormatContext.AVFMT_FLAG_NOPARSE);
    leavesOutContents = true;
  }

  private int listedPackets() {
    return avformat_index_get_entries_count(stream);
  }

  /** Whether an MP4's tables list a next packet that the file is too short to hold. */
  public boolean nextIsBeyondEnd() {
    if (!header.isMp4() || packetsRead >= listedPackets()) {
      return false;
    }
    AVIndexEntry entry = avformat_index_get_entry(stream, packetsRead);
    return entry.pos() > input.sizeBytes() - entry.size();
  }

  /** Whether the last packet is exactly the range of the file that an MP4's tables list for it. */
  public boolean isAsListed(Packet last) {
    if (!header.isMp4() || packetsRead > listedPackets() || last.pointer().side_data_elems() > 0) {
      return false;
    }
    AVIndexEntry entry = avformat_index_get_entry(stream, packetsRead - 1);
    return entry.pos() == last.position() && entry.size() == last.sizeBytes();
  }

  /** Reads the stream's next packet. At the end, or at an error, it returns false. */
  public boolean read(Packet packet) {
    if (leavesOutContents && packetsRead < listedPackets()) {
      AVIndexEntry entry = avformat_index_get_entry(stream, packetsRead);
      bridge.leaveOut(entry.pos(), entry.pos() + entry.size());
    }
    Libav.takeLoggedError();
    while (true) {
      Cancellation.check();
      av_packet_unref(packet.pointer());
      int status = av_read_frame(context, packet.pointer());
      bridge.rethrow();
      if (status < 0 && status != AVERROR_EOF && !isAtLastBoundary()) {
        complaint = Libav.reason(status);
      } else if (header.isMatroska()) {
        // This demuxer passes over what it cannot parse, and only its log tells.
        Libav.takeLoggedError().ifPresent(error -> complaint = error);
      }
      if (status < 0) {
        return false;
      }
      if (packet.pointer().stream_index() == header.streamIndex()) {
        packetsRead++;
        return true;
      }
    }
  }

  /** Multipart JPEG ends with a boundary, after which its demuxer misses another picture. */
  private boolean isAtLastBoundary() {
    return header.container().equals("mpjpeg") && avio_feof(context.pb()) != 0;
  }

  /** What was wrong with the container just before the last packet or the end, if anything. */
  public Optional<String> takeComplaint() {
    Optional<String> taken = Optional.ofNullable(complaint);
    complaint = null;
    return taken;
  }

  /** What it has learned on its way through the file. An MP4's tables tell each demuxer as much. */
  public SeekPoints seekPoints() {
    return header.isMp4() ? SeekPoints.NONE : SeekPoints.knownTo(stream);
  }

  /** Moves near a packet that was seen before, and says whether the container went along. */
  public boolean seekNear(long position, long timestamp, SeekPoints known) {
    AVInputFormat format = context.iformat();
    boolean byPosition =
        (format.flags() & AVFMT_NO_BYTE_SEEK) == 0
            && (timestamp == Packet.NO_TIME
                || (format.flags() & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) != 0);
    if (byPosition ? position < 0 : timestamp == Packet.NO_TIME) {
      return false;
    }
    if (!byPosition) {
      known.lendAround(timestamp, stream);
    }
    int status =
        byPosition
            ? av_seek_frame(context, header.streamIndex(), position, AVSEEK_FLAG_BYTE)
            : av_seek_frame(context, header.streamIndex(), timestamp, AVSEEK_FLAG_BACKWARD);
    bridge.rethrow();
    return status >= 0;
  }

  private AVInputFormat recognize(InputBridge from) {
    AVInputFormat format = new AVInputFormat(null);
    // The real name is withheld, so that contents decide; but HLS is only recognized by its name.
    int status = av_probe_input_buffer2(from.context(), format, "input.m3u8", null, 0, 0);
    from.rethrow();
    if (status < 0) {
      throw notAVideo("its format is not known");
    }
    if (LISTS.contains(format.name().getString())) {
      throw notAVideo("it is a playlist, and the files that it names are not opened");
    }
    return format;
  }

  private AVFormatContext openContainer(InputBridge from, AVInputFormat format) {
    AVFormatContext opened = Libav.allocated(avformat_alloc_context());
    opened.pb(from.context());
    // At its default of 1 MiB, FFmpeg forgets every other seek point, again and again.
    opened.max_index_size(Integer.MAX_VALUE);
    // No protocol has this name, so whatever a demuxer tries to open is refused.
    av_opt_set(opened, "protocol_whitelist", "none", 0);
    int status = avformat_open_input(opened, "", format, (AVDictionary) null);
    if (status < 0) {
      from.rethrow();
      String reason = Libav.reason(status);
      Matcher size = REFUSED_SIZE.matcher(reason);
      if (size.matches()) {
        checkSize(input.name(), Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2)));
      }
      throw new FramesException(
          ErrorCode.CORRUPT_INPUT,
          "Cannot open %s, which is damaged or incomplete: %s.".formatted(input.name(), reason));
    }
    return opened;
  }

  /** Analysis decodes pictures of every stream, which costs more than reading a short clip. */
  private boolean headerIsEnough(String container, OptionalInt streamIndex) {
    List<AVStream> videos = videoStreams();
    if (container.equals("mpegts")) {
      return videos.size() == 1
          && List.of(AV_CODEC_ID_H264, AV_CODEC_ID_HEVC)
              .contains(videos.get(0).codecpar().codec_id());
    }
    return (container.startsWith("mov,") || container.startsWith("matroska"))
        && (videos.size() <= 1 || streamIndex.isPresent());
  }

  private AVStream choose(OptionalInt streamIndex) {
    List<AVStream> videos = videoStreams();
    if (videos.isEmpty()) {
      throw notAVideo("it has no video stream");
    }
    int wanted =
        streamIndex.orElseGet(
            () -> av_find_best_stream(context, AVMEDIA_TYPE_VIDEO, -1, -1, (AVCodec) null, 0));
    Optional<AVStream> found = videos.stream().filter(it -> it.index() == wanted).findFirst();
    if (found.isEmpty() && streamIndex.isPresent()) {
      throw new FramesException(
          ErrorCode.NOT_A_VIDEO,
          "%s has no video stream %d; its video streams are %s."
              .formatted(input.name(), wanted, videos.stream().map(AVStream::index).toList()));
    }
    return found.orElse(videos.get(0));
  }

  /** Cover art is stored as a video stream, but is none. */
  private List<AVStream> videoStreams() {
    return IntStream.range(0, context.nb_streams())
        .mapToObj(context::streams)
        .filter(it -> it.codecpar().codec_type() == AVMEDIA_TYPE_VIDEO)
        .filter(it -> (it.disposition() & AV_DISPOSITION_ATTACHED_PIC) == 0)
        .toList();
  }

  private void discardOtherStreams() {
    for (int index = 0; index < context.nb_streams(); index++) {
      if (index != header.streamIndex()) {
        context.streams(index).discard(AVDISCARD_ALL);
      }
    }
  }

  private void checkSize(AVStream video) {
    AVCodecParameters parameters = video.codecpar();
    checkSize(input.name(), parameters.width(), parameters.height());
  }

  /** Refuses frames over the size limit. */
  public static void checkSize(String name, int width, int height) {
    if (Math.max(width, height) > FrameFormat.MAX_SIDE) {
      throw new FramesException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s has frames of %d x %d, over the limit of %d x %d."
              .formatted(name, width, height, FrameFormat.MAX_SIDE, FrameFormat.MAX_SIDE));
    }
  }

  private FramesException notAVideo(String reason) {
    return new FramesException(
        ErrorCode.NOT_A_VIDEO, "%s is not a video: %s.".formatted(input.name(), reason));
  }

  @Override
  public void close() {
    owned.close();
  }
}
