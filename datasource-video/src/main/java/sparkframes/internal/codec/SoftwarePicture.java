package sparkframes.internal.codec;

import static org.bytedeco.ffmpeg.global.avutil.*;
import static org.bytedeco.ffmpeg.global.swscale.*;

import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.demux.Demuxer;
import sparkframes.internal.demux.Libav;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.ColorTags;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;

/** The picture that a {@link SoftwareDecoder} has just given. */
public final class SoftwarePicture implements Resource {
  /** FFmpeg's numbers for a format, to notice cheaply that it has not changed. */
  private record Numbers(
      int width, int height, int format, int space, int range, int transfer, int primaries) {}

  private final String name;
  private final AVFrame frame;
  private @Nullable Numbers numbers;
  private @Nullable FrameFormat format;
  private int storedFormat;
  private @Nullable SwsContext converter;

  SoftwarePicture(String name, AVFrame frame) {
    this.name = name;
    this.frame = frame;
  }

  public long pts() {
    return frame.pts();
  }

  public long bestEffortTimestamp() {
    return frame.best_effort_timestamp();
  }

  /** The address that its packet had as {@code opaque}, or 0. */
  public long opaque() {
    return Libav.isNull(frame.opaque()) ? 0 : frame.opaque().address();
  }

  public boolean isKey() {
    return (frame.flags() & AVFrame.AV_FRAME_FLAG_KEY) != 0;
  }

  /** Whether the decoder made up part of it. */
  public boolean isDamaged() {
    return frame.decode_error_flags() != 0 || (frame.flags() & AVFrame.AV_FRAME_FLAG_CORRUPT) != 0;
  }

  /** The format in which {@link #copyTo} writes it. */
  public FrameFormat format() {
    Numbers now =
        new Numbers(
            frame.width(),
            frame.height(),
            frame.format(),
            frame.colorspace(),
            frame.color_range(),
            frame.color_trc(),
            frame.color_primaries());
    if (format == null || !now.equals(numbers)) {
      format = describe(now);
      storedFormat = av_get_pix_fmt(format.pixelFormat().name());
      numbers = now;
    }
    return format;
  }

  /** Writes the planes, tightly packed, into host memory of the format's size. */
  public void copyTo(Buffer pixels) {
    format();
    if (storedFormat == frame.format()) {
      pack(frame, pixels);
      return;
    }
    AVFrame converted = Libav.allocated(av_frame_alloc());
    try {
      convertInto(converted);
      pack(converted, pixels);
    } finally {
      av_frame_free(converted);
    }
  }

  private void convertInto(AVFrame converted) {
    int width = frame.width();
    int height = frame.height();
    converted.width(width).height(height).format(storedFormat);
    Libav.check(av_frame_get_buffer(converted, 0), "allocate a frame");
    int flags = SWS_POINT | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT;
    converter =
        sws_getCachedContext(
            converter,
            width,
            height,
            frame.format(),
            width,
            height,
            storedFormat,
            flags,
            null,
            null,
            (double[]) null);
    Libav.check(
        sws_scale(
            Libav.allocated(converter),
            frame.data(),
            frame.linesize(),
            0,
            height,
            converted.data(),
            converted.linesize()),
        "repack a frame");
  }

  private static void pack(AVFrame from, Buffer pixels) {
    Libav.check(
        av_image_copy_to_buffer(
            Libav.pointerTo(pixels.address()),
            (int) pixels.sizeBytes(),
            from.data(),
            from.linesize(),
            from.format(),
            from.width(),
            from.height(),
            1),
        "copy a frame");
  }

  private FrameFormat describe(Numbers of) {
    Demuxer.checkSize(name, of.width(), of.height());
    PixelFormat pixelFormat =
        StoredFormats.nearestTo(of.format())
            .orElseThrow(
                () ->
                    new FramesException(
                        ErrorCode.UNSUPPORTED_FORMAT,
                        "%s has the pixel format %s, which is not supported."
                            .formatted(name, text(av_get_pix_fmt_name(of.format())))));
    ColorTags color =
        new ColorTags(
            text(av_color_space_name(of.space())),
            text(av_color_range_name(of.range())),
            text(av_color_transfer_name(of.transfer())),
            text(av_color_primaries_name(of.primaries())));
    try {
      return new FrameFormat(of.width(), of.height(), pixelFormat, color);
    } catch (FramesException e) {
      throw new FramesException(e.code(), "Cannot decode %s: %s".formatted(name, e.sentence()), e);
    }
  }

  private static String text(@Nullable BytePointer name) {
    return name == null || name.isNull() ? ColorTags.UNKNOWN : name.getString();
  }

  @Override
  public void close() {
    sws_freeContext(converter);
    converter = null;
  }
}
