package sparkframes.internal.index;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import sparkframes.internal.bitstream.Bitstream;
import sparkframes.internal.bitstream.PacketInfo;
import sparkframes.internal.bitstream.PacketInfo.Content;
import sparkframes.internal.bitstream.PacketInfo.Role;
import sparkframes.internal.bitstream.PictureParser;
import sparkframes.internal.demux.Bytes;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.index.PacketTable.Mark;
import sparkframes.internal.io.RangedInput;

/**
 * Compares an MP4's tables with the first bytes of a few of its packets. Tables mislead in the same
 * way throughout a file: they call intra refresh a keyframe, or omit the order of B-frames.
 */
final class TableCheck {
  private static final int SAMPLED_KEYS = 12;
  private static final int FIRST_PACKETS = 8;
  private static final int GLANCE_BYTES = 256;

  private final RangedInput input;
  private final Survey survey;
  private final PacketTable packets;
  private final Packet packet;

  private TableCheck(RangedInput input, Survey survey, Packet packet) {
    this.input = input;
    this.survey = survey;
    this.packets = survey.packets;
    this.packet = packet;
  }

  /**
   * Whether the tables can stand for the packets. If so, the survey learns the stream's headers.
   */
  static boolean confirms(RangedInput input, Survey survey) {
    PacketTable packets = survey.packets;
    if (survey.bitstream == Bitstream.OPAQUE
        || !packets.arePlainRanges()
        || packets.count() == 0
        || !packets.has(0, Mark.START)) {
      return false;
    }
    try (Packet packet = new Packet()) {
      TableCheck check = new TableCheck(input, survey, packet);
      return check.firstPacketsAgree() && check.keysAgree();
    }
  }

  private boolean firstPacketsAgree() {
    int count = Math.min(FIRST_PACKETS, packets.count());
    try (PictureParser parser = PictureParser.of(survey.header.parameters()).orElse(null)) {
      if (parser != null) {
        // One request serves them all.
        input.expect(
            packets.position(0), packets.position(count - 1) + packets.sizeBytes(count - 1));
      }
      int lastOrder = 0;
      for (int number = 0; number < count; number++) {
        // FFmpeg's parser takes only whole packets.
        PacketInfo info = glanceAt(number, parser != null ? Integer.MAX_VALUE : GLANCE_BYTES);
        if (info.content() != Content.PICTURE || info.key() != packets.has(number, Mark.KEY)) {
          return false;
        }
        if (parser != null) {
          int order = parser.parse(packet);
          boolean follows = number > 0 && info.role() != Role.CLOSED_START;
          if (parser.sawField()
              || (follows && order > lastOrder != packets.pts(number) > packets.pts(number - 1))) {
            return false;
          }
          lastOrder = order;
        }
      }
    }
    return true;
  }

  private boolean keysAgree() {
    int[] keys = IntStream.range(0, packets.count()).filter(packets::isFlaggedKey).toArray();
    int samples = Math.min(SAMPLED_KEYS, keys.length);
    List<PacketInfo> seen = new ArrayList<>();
    for (long sample = 0; sample < samples; sample++) {
      int key = keys[(int) (sample * (keys.length - 1) / Math.max(1, samples - 1))];
      PacketInfo info = glanceAt(key, GLANCE_BYTES);
      if (!info.isStart() || info.content() != Content.PICTURE) {
        return false;
      }
      seen.add(info);
    }
    Bytes first = seen.get(0).headers();
    if (!seen.stream().allMatch(PacketInfo::restatesHeaders)) {
      packets.setHeaders(1, first);
    }
    return seen.stream().allMatch(info -> info.headers().isEmpty() || info.headers().equals(first));
  }

  /** Reads as little of a packet as reaches well into its picture. */
  private PacketInfo glanceAt(int number, int leastBytes) {
    int sizeBytes = packets.sizeBytes(number);
    long position = packets.position(number);
    for (long wanted = leastBytes; ; wanted *= 8) {
      int count = (int) Math.min(wanted, sizeBytes);
      if (number >= FIRST_PACKETS) {
        input.expect(position, position + count);
      }
      input.readFully(position, packet.allocate(count, false));
      int margin = count == sizeBytes ? 0 : GLANCE_BYTES / 4;
      PacketInfo info = survey.bitstream.inspect(packet.bytes().limit(count - margin), sizeBytes);
      if (info.content() != Content.NOTHING || count == sizeBytes) {
        return info;
      }
    }
  }
}
