package sparkframes.internal.ops.image;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVFrameSideData;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.ColorTags;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.ops.geometry.FrameFlip;
import sparkframes.internal.ops.geometry.FrameGeometry;

/** Turns the picture that FFmpeg decoded from an image file into an upright frame. */
record DecodedImage(AVFrame picture) {
  /** The formats of image files that frames do not have, and those that hold the same values. */
  private static final Map<String, String> NEAREST =
      Map.of(
          "monob",
          "gray",
          "monow",
          "gray",
          "ya8",
          "rgba",
          "ya16be",
          "rgba64le",
          "gray16be",
          "gray16le",
          "rgb48be",
          "rgb48le",
          "rgba64be",
          "rgba64le");

  private static final FrameFlip FLIP = new FrameFlip();
  private static final int PALETTE_COLORS = 256;

  Frame toFrame(Batch batch) {
    try (Scope scope = new Scope()) {
      FrameFormat format = format();
      Frame frame = scope.own(batch.newFrame(format));
      AVFrame source = picture;
      int stored = avutil.av_get_pix_fmt(format.pixelFormat().name());
      if (stored != picture.format()) {
        source = repack(stored, scope);
      }
      copy(source, frame);
      return upright(batch, frame, scope);
    }
  }

  private FrameFormat format() {
    String name = text(avutil.av_get_pix_fmt_name(picture.format()));
    PixelFormat pixels =
        PixelFormat.find(NEAREST.getOrDefault(name, name))
            .orElseGet(() -> PixelFormat.of(hasTransparentPalette() ? "rgba" : "rgb24"));
    ColorTags color =
        new ColorTags(
            switch (pixels.family()) {
              case RGB -> "gbr";
              case GRAY -> ColorTags.UNKNOWN;
              case YUV -> text(avutil.av_color_space_name(picture.colorspace()));
            },
            text(avutil.av_color_range_name(picture.color_range())),
            text(avutil.av_color_transfer_name(picture.color_trc())),
            text(avutil.av_color_primaries_name(picture.color_primaries())));
    return new FrameFormat(picture.width(), picture.height(), pixels, color);
  }

  private boolean hasTransparentPalette() {
    if (picture.format() != avutil.AV_PIX_FMT_PAL8) {
      return false;
    }
    ByteBuffer palette =
        picture
            .data(1)
            .capacity(Integer.BYTES * PALETTE_COLORS)
            .asByteBuffer()
            .order(ByteOrder.nativeOrder());
    return IntStream.range(0, PALETTE_COLORS)
        .anyMatch(color -> palette.getInt(Integer.BYTES * color) >>> 24 != 0xff);
  }

  private AVFrame repack(int pixelFormat, Scope scope) {
    int width = picture.width();
    int height = picture.height();
    String failure = "frame_decode: bytes hold an image whose pixel format is not supported";
    AVFrame repacked = Ffmpeg.allocated(avutil.av_frame_alloc());
    scope.own(() -> avutil.av_frame_free(repacked));
    repacked.width(width).height(height).format(pixelFormat);
    Ffmpeg.check(
        avutil.av_frame_get_buffer(repacked, 0),
        ErrorCode.LIMIT_EXCEEDED,
        "frame_decode: bytes hold an image that is too large");
    int flags =
        swscale.SWS_POINT
            | swscale.SWS_ACCURATE_RND
            | swscale.SWS_BITEXACT
            | swscale.SWS_FULL_CHR_H_INT;
    SwsContext converter =
        swscale.sws_getContext(
            width,
            height,
            picture.format(),
            width,
            height,
            pixelFormat,
            flags,
            null,
            null,
            (double[]) null);
    if (converter == null) {
      throw new FramesException(ErrorCode.UNSUPPORTED_FORMAT, failure + ".");
    }
    scope.own(() -> swscale.sws_freeContext(converter));
    Ffmpeg.check(
        swscale.sws_scale(
            converter,
            picture.data(),
            picture.linesize(),
            0,
            height,
            repacked.data(),
            repacked.linesize()),
        ErrorCode.UNSUPPORTED_FORMAT,
        failure);
    return repacked;
  }

  private static void copy(AVFrame source, Frame frame) {
    ByteBuffer pixels = frame.pixels().bytes();
    Ffmpeg.check(
        avutil.av_image_copy_to_buffer(
            new BytePointer(pixels),
            pixels.capacity(),
            source.data(),
            source.linesize(),
            source.format(),
            source.width(),
            source.height(),
            1),
        ErrorCode.LIMIT_EXCEEDED,
        "frame_decode: bytes hold an image that is too large");
  }

  /** FFmpeg gives the EXIF orientation as a display matrix, whose first row is the new x axis. */
  private Frame upright(Batch batch, Frame frame, Scope scope) {
    AVFrameSideData display =
        avutil.av_frame_get_side_data(picture, avutil.AV_FRAME_DATA_DISPLAYMATRIX);
    if (display == null) {
      return frame.share();
    }
    IntBuffer matrix =
        display
            .data()
            .capacity(display.size())
            .asByteBuffer()
            .order(ByteOrder.nativeOrder())
            .asIntBuffer();
    boolean isMirrored =
        (long) matrix.get(0) * matrix.get(4) < (long) matrix.get(1) * matrix.get(3);
    int sign = isMirrored ? -1 : 1;
    int quarterTurns =
        (int) Math.round(Math.atan2(sign * matrix.get(1), sign * matrix.get(0)) / (Math.PI / 2));
    Frame unturned = frame;
    if (isMirrored) {
      Arguments flip = new Arguments(FLIP.signature(), List.of(frame, "horizontal"));
      unturned = scope.own((Frame) FLIP.apply(batch, List.of(flip)).get().get(0));
    }
    return FrameGeometry.rotate(batch, List.of(unturned), 90 * quarterTurns).get(0);
  }

  private static String text(@Nullable BytePointer name) {
    return name == null ? ColorTags.UNKNOWN : name.getString();
  }
}
