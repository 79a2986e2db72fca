package sparkframes.internal.index;

import sparkframes.internal.demux.Packet;
import sparkframes.internal.index.PacketTable.Mark;

/** Checks frames that were sorted by their timestamps against what a decoder does. */
final class DisplayOrder {
  private DisplayOrder() {}

  /**
   * The decoder goes by the pictures' own headers, whatever the timestamps say.
   *
   * @param anchor packets before this one are not judged
   */
  static boolean followsHeaders(Survey survey, int[] frames, int anchor) {
    PacketTable packets = survey.packets;
    int[] order = survey.hasPictureTypes ? orderByTypes(survey) : survey.orderCounts;
    if (order.length == 0 || !survey.gaps.isEmpty()) {
      return true;
    }
    int nextClosed = -1;
    int previous = -1;
    for (int packet : frames) {
      if (packet >= nextClosed) {
        previous = -1;
        nextClosed = packets.next(packet + 1, Mark.CLOSED);
      }
      if (packet < anchor || packets.has(packet, Mark.MALFORMED)) {
        // It may have been a keyframe, from which the count began anew.
        previous = -1;
        continue;
      }
      if (previous >= 0 && order[packet] <= order[previous]) {
        return false;
      }
      previous = packet;
    }
    return true;
  }

  /** MPEG shows a B-picture at once, and any other when the next such picture arrives. */
  private static int[] orderByTypes(Survey survey) {
    int[] order = new int[survey.packets.count()];
    int nextHeld = order.length;
    for (int packet = order.length - 1; packet >= 0; packet--) {
      if (survey.bidirectional.get(packet)) {
        order[packet] = packet;
      } else if (survey.packets.has(packet, Mark.SHOWN)) {
        order[packet] = nextHeld;
        nextHeld = packet;
      }
    }
    return order;
  }

  /**
   * Whether FFmpeg's best-effort timestamp is the pts of every frame. It turns to the dts once the
   * pts has stepped back more often than that, and only a decode tells which dts a frame then gets.
   */
  static boolean keepsPts(Survey survey, int[] frames) {
    PacketTable packets = survey.packets;
    for (int frame = 1; frame < frames.length; frame++) {
      if (packets.pts(frames[frame]) <= packets.pts(frames[frame - 1])
          && !dtsStepsBackToo(survey, frames[frame])) {
        return false;
      }
    }
    return true;
  }

  private static boolean dtsStepsBackToo(Survey survey, int packet) {
    PacketTable packets = survey.packets;
    int start = packet;
    while (start > 0 && !packets.has(start, Mark.CLOSED)) {
      start--;
    }
    // Matroska stores no dts, and the one that FFmpeg makes up depends on its analysis.
    return start > 0
        && !survey.header.isMatroska()
        && packets.dts(start) != Packet.NO_TIME
        && packets.dts(start) <= packets.dts(start - 1);
  }
}
