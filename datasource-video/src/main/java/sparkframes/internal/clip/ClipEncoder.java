package sparkframes.internal.clip;

import static org.bytedeco.ffmpeg.global.avcodec.*;
import static org.bytedeco.ffmpeg.global.avformat.*;
import static org.bytedeco.ffmpeg.global.avutil.*;
import static org.bytedeco.ffmpeg.global.swscale.*;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.demux.Libav;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;

/** Draws, encodes and writes one {@link SyntheticClip}. */
final class ClipEncoder implements Resource {
  private static final double DEFAULT_BITS_PER_PIXEL = 0.5;
  private static final int MATRIX_BYTES = 9 * Integer.BYTES;

  private final SyntheticClip clip;
  private final Path file;
  private final Scope owned = new Scope();

  ClipEncoder(SyntheticClip clip, Path file) {
    this.clip = clip;
    this.file = file;
  }

  void encode() {
    Libav.captureLog();
    String url = "file:" + file.toAbsolutePath();
    AVFormatContext container = new AVFormatContext(null);
    check(avformat_alloc_output_context2(container, null, (String) null, url));
    owned.own(() -> avformat_free_context(container));
    container.flags(container.flags() | AVFormatContext.AVFMT_FLAG_BITEXACT);
    setOptions(container, clip.containerOptions);
    AVCodecContext encoder = openEncoder((container.oformat().flags() & AVFMT_GLOBALHEADER) != 0);
    addStream(container, encoder);

    AVIOContext output = new AVIOContext(null);
    check(avio_open(output, url, AVIO_FLAG_WRITE));
    owned.own(() -> avio_close(output));
    container.pb(output);
    check(avformat_write_header(container, (AVDictionary) null));
    writeFrames(container, encoder);
    check(av_write_trailer(container));
  }

  private AVCodecContext openEncoder(boolean headersInContainer) {
    AVCodec codec = avcodec_find_encoder_by_name(clip.codec.encoder);
    AVCodecContext encoder = Libav.allocated(avcodec_alloc_context3(codec));
    owned.own(() -> avcodec_free_context(encoder));
    String pixelFormat = Objects.requireNonNullElse(clip.pixelFormat, clip.codec.pixelFormat);
    encoder.width(clip.width).height(clip.height).pix_fmt(av_get_pix_fmt(pixelFormat));
    encoder.time_base().num(clip.rateDenominator).den(clip.rateNumerator);
    encoder.framerate().num(clip.rateNumerator).den(clip.rateDenominator);
    encoder.gop_size(clip.gop).keyint_min(clip.gop).max_b_frames(clip.bFrames).thread_count(1);
    double pixelsPerSecond =
        (double) clip.width * clip.height * clip.rateNumerator / clip.rateDenominator;
    encoder.bit_rate(
        clip.bitsPerSecond > 0
            ? clip.bitsPerSecond
            : Math.round(pixelsPerSecond * DEFAULT_BITS_PER_PIXEL));
    encoder.flags(AV_CODEC_FLAG_BITEXACT | (headersInContainer ? AV_CODEC_FLAG_GLOBAL_HEADER : 0));
    encoder.colorspace(check(av_color_space_from_name(clip.color.space())));
    encoder.color_trc(check(av_color_transfer_from_name(clip.color.transfer())));
    encoder.color_primaries(check(av_color_primaries_from_name(clip.color.primaries())));
    encoder.color_range(
        pixelFormat.startsWith("yuvj")
            ? AVCOL_RANGE_JPEG
            : check(av_color_range_from_name(clip.color.range())));
    if (!clip.codec.options.isEmpty()) {
      check(av_set_options_string(encoder.priv_data(), clip.codec.options, "=", ":"));
    }
    setOptions(encoder, clip.encoderOptions);
    check(avcodec_open2(encoder, codec, (AVDictionary) null));
    return encoder;
  }

  private void addStream(AVFormatContext container, AVCodecContext encoder) {
    AVStream stream = Libav.allocated(avformat_new_stream(container, null));
    stream.time_base(encoder.time_base()).avg_frame_rate(encoder.framerate());
    AVCodecParameters parameters = stream.codecpar();
    check(avcodec_parameters_from_context(parameters, encoder));
    if (clip.rotationDegrees != 0) {
      AVPacketSideData list = new AVPacketSideData(parameters.coded_side_data());
      int[] count = {parameters.nb_coded_side_data()};
      AVPacketSideData matrix =
          av_packet_side_data_new(list, count, AV_PKT_DATA_DISPLAYMATRIX, MATRIX_BYTES, 0);
      parameters.coded_side_data(list).nb_coded_side_data(count[0]);
      av_display_rotation_set(
          new IntPointer(Libav.allocated(matrix).data()), -clip.rotationDegrees);
    }
  }

  private void writeFrames(AVFormatContext container, AVCodecContext encoder) {
    AVFrame drawn = newFrame(clip.drawnWidth, clip.drawnHeight, AV_PIX_FMT_YUV420P);
    AVFrame scaled = newFrame(clip.width, clip.height, encoder.pix_fmt());
    scaled.color_range(encoder.color_range());
    SwsContext scaler = newScaler(drawn, scaled);
    Packet packet = owned.own(new Packet());
    MovingPicture picture = null;
    int shot = -1;
    for (int frame = 0; frame < clip.frames; frame++) {
      int shown = clip.firstFrame + frame;
      int shotNow = (int) Arrays.stream(clip.cuts).filter(cut -> cut <= shown).count();
      if (picture == null || shotNow != shot) {
        shot = shotNow;
        picture = new MovingPicture(clip.drawnWidth, clip.drawnHeight, clip.seed, shot);
      }
      for (int plane = 0; plane < 3; plane++) {
        int stride = drawn.linesize(plane);
        long rows = plane == 0 ? drawn.height() : (drawn.height() + 1) / 2;
        picture.draw(shown, plane, Libav.view(drawn.data(plane), stride * rows), stride);
      }
      check(av_frame_make_writable(scaled));
      check(
          sws_scale(
              scaler,
              drawn.data(),
              drawn.linesize(),
              0,
              drawn.height(),
              scaled.data(),
              scaled.linesize()));
      write(container, encoder, scaled.pts(frame), packet);
    }
    write(container, encoder, null, packet);
  }

  private void write(
      AVFormatContext container, AVCodecContext encoder, @Nullable AVFrame frame, Packet packet) {
    check(avcodec_send_frame(encoder, frame));
    while (true) {
      int status = avcodec_receive_packet(encoder, packet.pointer());
      if (status == AVERROR_EAGAIN() || status == AVERROR_EOF) {
        return;
      }
      check(status);
      packet.pointer().duration(1);
      av_packet_rescale_ts(packet.pointer(), encoder.time_base(), container.streams(0).time_base());
      check(av_interleaved_write_frame(container, packet.pointer()));
    }
  }

  private AVFrame newFrame(int width, int height, int format) {
    AVFrame frame = Libav.allocated(av_frame_alloc());
    owned.own(() -> av_frame_free(frame));
    check(av_frame_get_buffer(frame.width(width).height(height).format(format), 0));
    return frame;
  }

  private SwsContext newScaler(AVFrame from, AVFrame to) {
    SwsContext scaler =
        sws_getContext(
            from.width(),
            from.height(),
            from.format(),
            to.width(),
            to.height(),
            to.format(),
            SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT,
            null,
            null,
            (double[]) null);
    check(Libav.isNull(scaler) ? AVERROR_EINVAL() : 0);
    owned.own(() -> sws_freeContext(scaler));
    return scaler;
  }

  private void setOptions(Pointer target, Map<String, String> options) {
    options.forEach(
        (name, value) -> check(av_opt_set(target, name, value, AV_OPT_SEARCH_CHILDREN)));
  }

  private int check(int status) {
    if (status < 0) {
      throw new FramesException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot write the clip %s: %s.".formatted(file, Libav.reason(status)));
    }
    return status;
  }

  @Override
  public void close() {
    owned.close();
  }
}
