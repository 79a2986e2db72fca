package sparkframes.internal.clip;

import static org.bytedeco.ffmpeg.global.avcodec.av_packet_ref;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_rescale_ts;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_copy;
import static org.bytedeco.ffmpeg.global.avformat.AVIO_FLAG_WRITE;
import static org.bytedeco.ffmpeg.global.avformat.av_interleaved_write_frame;
import static org.bytedeco.ffmpeg.global.avformat.av_read_frame;
import static org.bytedeco.ffmpeg.global.avformat.av_write_trailer;
import static org.bytedeco.ffmpeg.global.avformat.avformat_alloc_output_context2;
import static org.bytedeco.ffmpeg.global.avformat.avformat_close_input;
import static org.bytedeco.ffmpeg.global.avformat.avformat_free_context;
import static org.bytedeco.ffmpeg.global.avformat.avformat_new_stream;
import static org.bytedeco.ffmpeg.global.avformat.avformat_open_input;
import static org.bytedeco.ffmpeg.global.avformat.avformat_write_header;
import static org.bytedeco.ffmpeg.global.avformat.avio_close;
import static org.bytedeco.ffmpeg.global.avformat.avio_open;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import sparkframes.internal.demux.Libav;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.memory.Scope;

/** Makes a long video quickly, by repeating the packets of an MP4 that has only video. */
public final class ClipLoop {
  private ClipLoop() {}

  /** Writes the clip so many times over, and returns the target. */
  public static Path write(Path clip, int times, Path target) {
    return repeat(clip, clipPackets -> times * clipPackets, target);
  }

  /** Writes so many packets, which should end where a GOP does. */
  public static Path writePackets(Path clip, int count, Path target) {
    return repeat(clip, unused -> count, target);
  }

  private static Path repeat(Path clip, IntUnaryOperator packetCount, Path target) {
    Libav.captureLog();
    try (Scope owned = new Scope()) {
      AVFormatContext input = new AVFormatContext(null);
      check(avformat_open_input(input, "file:" + clip.toAbsolutePath(), null, null));
      owned.own(() -> avformat_close_input(input));
      List<AVPacket> packets = new ArrayList<>();
      for (Packet packet = owned.own(new Packet());
          av_read_frame(input, packet.pointer()) >= 0;
          packet = owned.own(new Packet())) {
        packets.add(packet.pointer());
      }
      AVStream from = input.streams(0);
      AVFormatContext output = open(target, from, owned);
      AVPacket copy = owned.own(new Packet()).pointer();
      int count = packetCount.applyAsInt(packets.size());
      for (int number = 0; number < count; number++) {
        long shift = number / packets.size() * from.duration();
        AVPacket packet = packets.get(number % packets.size());
        check(av_packet_ref(copy, packet));
        copy.pts(packet.pts() + shift).dts(packet.dts() + shift);
        av_packet_rescale_ts(copy, from.time_base(), output.streams(0).time_base());
        check(av_interleaved_write_frame(output, copy));
      }
      check(av_write_trailer(output));
    }
    return target;
  }

  private static AVFormatContext open(Path target, AVStream like, Scope owner) {
    String url = "file:" + target.toAbsolutePath();
    AVFormatContext output = new AVFormatContext(null);
    check(avformat_alloc_output_context2(output, null, (String) null, url));
    owner.own(() -> avformat_free_context(output));
    AVStream stream = Libav.allocated(avformat_new_stream(output, null));
    check(avcodec_parameters_copy(stream.time_base(like.time_base()).codecpar(), like.codecpar()));
    AVIOContext file = new AVIOContext(null);
    check(avio_open(file, url, AVIO_FLAG_WRITE));
    owner.own(() -> avio_close(file));
    check(avformat_write_header(output.pb(file), (AVDictionary) null));
    return output;
  }

  private static void check(int status) {
    Libav.check(status, "repeat a clip");
  }
}
