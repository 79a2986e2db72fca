package sparkframes.internal.nvdec;

import java.util.Arrays;
import java.util.Optional;

/** The codecs whose standard fixes every output sample, so that NVDEC gives FFmpeg's bytes. */
enum NvdecCodec {
  H264("h264", 4),
  HEVC("hevc", 8),
  VP9("vp9", 10);

  final String ffmpegName;
  final int cuvidId;

  NvdecCodec(String ffmpegName, int cuvidId) {
    this.ffmpegName = ffmpegName;
    this.cuvidId = cuvidId;
  }

  static Optional<NvdecCodec> named(String ffmpegName) {
    return Arrays.stream(values()).filter(codec -> codec.ffmpegName.equals(ffmpegName)).findFirst();
  }
}
