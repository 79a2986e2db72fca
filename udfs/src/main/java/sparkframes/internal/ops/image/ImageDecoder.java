package sparkframes.internal.ops.image;

import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.function.Batch;
import sparkframes.internal.memory.Scope;

/** Decodes one image file. It is never reused, since a JPEG decoder remembers earlier tables. */
final class ImageDecoder {
  /** Decoders round a picture's sides up before they compare it with the limit. */
  private static final int SIDE_SLACK = 128;

  private ImageDecoder() {}

  /** A host frame that the caller owns. */
  static Frame decode(Batch batch, byte[] file) {
    ImageHeader header = ImageHeader.of(file);
    AVCodec codec = avcodec.avcodec_find_decoder_by_name(header.decoder());
    try (Scope scope = new Scope()) {
      AVCodecContext context = Ffmpeg.allocated(avcodec.avcodec_alloc_context3(codec));
      scope.own(() -> avcodec.avcodec_free_context(context));
      AVPacket packet = Ffmpeg.allocated(avcodec.av_packet_alloc());
      scope.own(() -> avcodec.av_packet_free(packet));
      AVFrame picture = Ffmpeg.allocated(avutil.av_frame_alloc());
      scope.own(() -> avutil.av_frame_free(picture));

      context.thread_count(1).log_level_offset(Ffmpeg.SILENT).flags(avcodec.AV_CODEC_FLAG_BITEXACT);
      context.err_recognition(avcodec.AV_EF_EXPLODE);
      // A later header in the file cannot claim more than the one that was checked.
      context.max_pixels((header.width() + SIDE_SLACK) * (header.height() + SIDE_SLACK));
      String damaged =
          "frame_decode: bytes hold a " + header.type() + " image that cannot be decoded";
      Ffmpeg.check(
          avcodec.avcodec_open2(context, codec, (AVDictionary) null),
          ErrorCode.UNSUPPORTED_FORMAT,
          damaged);
      Ffmpeg.check(avcodec.av_new_packet(packet, file.length), ErrorCode.LIMIT_EXCEEDED, damaged);
      packet.data().put(file);
      Ffmpeg.check(avcodec.avcodec_send_packet(context, packet), ErrorCode.CORRUPT_INPUT, damaged);
      Ffmpeg.check(
          avcodec.avcodec_receive_frame(context, picture), ErrorCode.CORRUPT_INPUT, damaged);
      return new DecodedImage(picture).toFrame(batch);
    }
  }
}
