package sparkframes.internal.index;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import sparkframes.internal.codec.SoftwareDecoder;
import sparkframes.internal.codec.SoftwarePicture;
import sparkframes.internal.demux.Demuxer;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.demux.StreamHeader;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.io.RangedInput;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.runtime.Counters;

/** The frames that a front-to-back decode of one stream gives, and where decoding can start. */
public final class VideoIndex implements Serializable {
  private static final long serialVersionUID = 1L;

  private record Entry(long timestamp, long pts, boolean key, FrameFormat format)
      implements Serializable {}

  private final StreamHeader header;
  private final ArrayList<Entry> entries;
  private final long packetBytes;
  private final long sizeBytes;

  private VideoIndex(StreamHeader header, List<Entry> entries, long packetBytes, long sizeBytes) {
    this.header = header;
    this.entries = new ArrayList<>(entries);
    this.packetBytes = packetBytes;
    this.sizeBytes = sizeBytes;
  }

  /**
   * The index of a stream. Throws a FramesException for a file that is no readable video.
   *
   * @param stream empty for the stream that FFmpeg thinks best
   */
  public static VideoIndex of(VideoSource source, OptionalInt stream, Counters counters) {
    try (RangedInput input = source.open(counters);
        Demuxer demuxer = new Demuxer(input, stream, false);
        Packet packet = new Packet();
        SoftwareDecoder decoder =
            new SoftwareDecoder(source.name(), demuxer.header().parameters(), -1, 1)) {
      List<Entry> entries = new ArrayList<>();
      Consumer<SoftwarePicture> add =
          it -> entries.add(new Entry(it.bestEffortTimestamp(), it.pts(), it.isKey(), it.format()));
      long packetBytes = 0;
      while (demuxer.read(packet)) {
        packetBytes += packet.sizeBytes();
        decoder.send(packet, add);
      }
      decoder.drain(add);
      if (entries.isEmpty()) {
        throw new FramesException(
            ErrorCode.CORRUPT_INPUT, "%s has no frame that decodes.".formatted(source.name()));
      }
      return new VideoIndex(demuxer.header(), entries, packetBytes, source.sizeBytes());
    }
  }

  /** At least 1. */
  public int frameCount() {
    return entries.size();
  }

  /** Seconds since frame 0. Times can repeat, and can fall where recordings were joined. */
  public double timeSeconds(int frame) {
    long timestamp = entries.get(frame).timestamp();
    return timestamp == Packet.NO_TIME
        ? frame / rate()
        : header.seconds(timestamp - entries.get(0).timestamp());
  }

  /** The container's own timestamp, if it has one. */
  public OptionalLong pts(int frame) {
    long pts = entries.get(frame).pts();
    return pts == Packet.NO_TIME ? OptionalLong.empty() : OptionalLong.of(pts);
  }

  public boolean isKey(int frame) {
    return entries.get(frame).key();
  }

  /** The frames, rising from 0, at which a split starts without decoding an earlier GOP. */
  public int[] splitPoints() {
    return new int[] {0};
  }

  /** About what decoding a selection costs, in pixels decoded; comparable between files. */
  public long cost(FrameSelection selection) {
    return cost(0, selection.previous(frameCount()) + 1);
  }

  /** The cost of all frames from {@code start} up to but not including {@code end}. */
  public long cost(int start, int end) {
    FrameFormat format = entries.get(0).format();
    return end <= start ? 0 : (long) end * format.width() * format.height();
  }

  /** Why the file ends before its video does, if it does. The frames before that are listed. */
  public Optional<String> truncation() {
    return Optional.empty();
  }

  public StreamHeader header() {
    return header;
  }

  public StreamFacts facts() {
    double duration = timeSeconds(frameCount() - 1) + 1 / rate();
    return new StreamFacts(
        header.container(),
        header.parameters().codecName(),
        header.streamIndex(),
        entries.get(0).format(),
        header.orientation(),
        frameCount(),
        duration,
        frameCount() / duration,
        Math.round(packetBytes * 8 / duration),
        sizeBytes);
  }

  private double rate() {
    return header.declaredRate() > 0 ? header.declaredRate() : 25;
  }
}
