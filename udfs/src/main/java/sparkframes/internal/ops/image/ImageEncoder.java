package sparkframes.internal.ops.image;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import javax.imageio.plugins.jpeg.JPEGQTable;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.ShortPointer;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;

/** An open FFmpeg encoder for one kind of picture. No image depends on those before it. */
final class ImageEncoder implements Resource {
  /** All that is fixed when an encoder opens. */
  record Options(ImageType type, FrameFormat format, int quality) {}

  /** At this scale FFmpeg uses a JPEG quantization table as it is. */
  private static final int UNIT_JPEG_SCALE = 8;

  /** zlib's default of 6 takes several times as long, for a few percent. */
  private static final int PNG_COMPRESSION = 3;

  private final Options options;
  private final Scope natives = new Scope();
  private final AVCodecContext context;
  private final AVFrame picture;
  private final AVPacket packet;
  private long picturesSent;

  ImageEncoder(Options options) {
    this.options = options;
    AVCodec codec = avcodec.avcodec_find_encoder_by_name(options.type.encoder());
    if (codec == null) {
      throw new FramesException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "frame_encode: this platform's FFmpeg has no %s encoder.".formatted(options.type));
    }
    try (Scope onFailure = new Scope()) {
      onFailure.own(natives);
      context = Ffmpeg.allocated(avcodec.avcodec_alloc_context3(codec));
      natives.own(this::freeContext);
      picture = Ffmpeg.allocated(avutil.av_frame_alloc());
      natives.own(this::freePicture);
      packet = Ffmpeg.allocated(avcodec.av_packet_alloc());
      natives.own(this::freePacket);
      configure();
      check(avcodec.avcodec_open2(context, codec, (AVDictionary) null));
      check(avutil.av_frame_get_buffer(picture, 0));
      onFailure.keepAll();
    }
  }

  Options options() {
    return options;
  }

  byte[] encode(ByteBuffer pixels) {
    check(avutil.av_frame_make_writable(picture));
    copyIn(pixels);
    picture.pts(picturesSent++);
    check(avcodec.avcodec_send_frame(context, picture));
    check(avcodec.avcodec_receive_packet(context, packet));
    byte[] image = new byte[packet.size()];
    packet.data().get(image);
    avcodec.av_packet_unref(packet);
    return image;
  }

  private void configure() {
    FrameFormat format = options.format;
    // PNG stores 16-bit samples with the high byte first.
    int pixelFormat = avutil.av_get_pix_fmt(format.pixelFormat().name().replace("le", "be"));
    int range = format.isFullRange() ? avutil.AVCOL_RANGE_JPEG : avutil.AVCOL_RANGE_MPEG;
    picture.width(format.width()).height(format.height()).format(pixelFormat).color_range(range);
    context.width(format.width()).height(format.height()).pix_fmt(pixelFormat).color_range(range);
    context.time_base().num(1).den(1);
    context.thread_count(1).log_level_offset(Ffmpeg.SILENT).flags(avcodec.AV_CODEC_FLAG_BITEXACT);
    switch (options.type) {
      case JPEG -> {
        context.flags(context.flags() | avcodec.AV_CODEC_FLAG_QSCALE);
        // An aspect ratio makes FFmpeg write the JFIF header, by which many tools know a JPEG.
        context.sample_aspect_ratio().num(1).den(1);
        context.intra_matrix(jpegTable(JPEGQTable.K1Luminance));
        context.chroma_intra_matrix(jpegTable(JPEGQTable.K2Chrominance));
        picture.quality(UNIT_JPEG_SCALE * avutil.FF_QP2LAMBDA);
      }
      case PNG -> context.compression_level(PNG_COMPRESSION);
      case WEBP -> context.global_quality(options.quality * avutil.FF_QP2LAMBDA);
    }
  }

  /** The standard's table, scaled for the quality as libjpeg scales it. The context frees it. */
  private ShortPointer jpegTable(JPEGQTable standard) {
    int percent = options.quality < 50 ? 5000 / options.quality : 200 - 2 * options.quality;
    int[] steps = standard.getTable();
    ShortPointer table =
        new ShortPointer(Ffmpeg.allocated(avutil.av_malloc((long) Short.BYTES * steps.length)));
    for (int i = 0; i < steps.length; i++) {
      table.put(i, (short) Math.max(1, Math.min(255, (steps[i] * percent + 50) / 100)));
    }
    return table;
  }

  private void copyIn(ByteBuffer pixels) {
    FrameFormat format = options.format;
    for (int plane = 0; plane < format.pixelFormat().planeCount(); plane++) {
      ByteBuffer target = Ffmpeg.plane(picture, plane, format);
      int pitch = picture.linesize(plane);
      int rowBytes = format.rowBytes(plane);
      int offset = format.planeOffset(plane);
      for (int y = 0; y < format.planeHeight(plane); y++) {
        if (format.pixelFormat().bytesPerSample() == 1) {
          target.put(y * pitch, pixels, offset + y * rowBytes, rowBytes);
        } else {
          ShortBuffer row =
              pixels
                  .slice(offset + y * rowBytes, rowBytes)
                  .order(ByteOrder.LITTLE_ENDIAN)
                  .asShortBuffer();
          target.slice(y * pitch, rowBytes).order(ByteOrder.BIG_ENDIAN).asShortBuffer().put(row);
        }
      }
    }
  }

  private void check(int status) {
    if (status < 0) {
      Ffmpeg.check(
          status,
          ErrorCode.UNSUPPORTED_FORMAT,
          "frame_encode: a %s frame cannot be written as %s"
              .formatted(options.format, options.type));
    }
  }

  private void freeContext() {
    avcodec.avcodec_free_context(context);
  }

  private void freePicture() {
    avutil.av_frame_free(picture);
  }

  private void freePacket() {
    avcodec.av_packet_free(packet);
  }

  @Override
  public void close() {
    natives.close();
  }
}
