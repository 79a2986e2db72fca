package sparkframes.internal.index;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.index.PacketTable.Mark;

/**
 * How frames map to packets, and where decoding can start. A decode that begins with a GOP's first
 * packet gives that GOP's first frame and all later ones exactly. The pictures of an open GOP that
 * are shown before its keyframe therefore belong to the GOP before.
 */
public final class Gops implements Serializable {
  private static final long serialVersionUID = 1L;

  private final PacketTable packets;
  private final int[] packetOfFrame;
  private final int[] frameOfPacket;
  private final int[] firstPackets;
  private final int[] firstFrames;
  private final boolean traced;
  private final boolean splitsFrames;

  Gops(PacketTable packets, int[] packetOfFrame, boolean traced, boolean splitsFrames) {
    this.packets = packets;
    this.packetOfFrame = packetOfFrame;
    this.traced = traced;
    this.splitsFrames = splitsFrames;
    frameOfPacket = new int[packets.count()];
    Arrays.fill(frameOfPacket, -1);
    for (int frame = 0; frame < packetOfFrame.length; frame++) {
      frameOfPacket[packetOfFrame[frame]] = frame;
    }
    IntStream.Builder startPackets = IntStream.builder().add(traced ? firstUsefulPacket() : 0);
    IntStream.Builder startFrames = IntStream.builder().add(0);
    if (traced) {
      findStarts(startPackets, startFrames);
    }
    firstPackets = startPackets.build().toArray();
    firstFrames = startFrames.build().toArray();
  }

  public int count() {
    return firstFrames.length;
  }

  /** The GOP that a frame belongs to. */
  public int containing(int frame) {
    int found = Arrays.binarySearch(firstFrames, frame);
    return found >= 0 ? found : -found - 2;
  }

  /** For the GOP after the last, the frame count. */
  public int firstFrame(int gop) {
    return gop < count() ? firstFrames[gop] : packetOfFrame.length;
  }

  /** For the GOP after the last, the packet count. */
  public int firstPacket(int gop) {
    return gop < count() ? firstPackets[gop] : frameOfPacket.length;
  }

  /** False where frames can only be told apart by counting them from the first. */
  public boolean areFramesTraced() {
    return traced;
  }

  /** Whether some frames take two packets, one for each field. */
  public boolean splitsFrames() {
    return splitsFrames;
  }

  public int packetOf(int frame) {
    return packetOfFrame[frame];
  }

  /** The last packet that has to be decoded for a frame to be whole. */
  public int lastPacketOf(int frame) {
    int next = packetOfFrame[frame] + 1;
    return splitsFrames && next < frameOfPacket.length && frameOfPacket[next] < 0 ? next : next - 1;
  }

  /** -1 for a packet that gives no frame. */
  public int frameOf(int packet) {
    return frameOfPacket[packet];
  }

  /** Whether a decode that starts at this GOP lacks what the packet refers to, by design. */
  public boolean isLeading(int packet, int gop) {
    int frame = frameOfPacket[packet];
    if (frame >= 0 || packet >= firstPacket(gop + 1)) {
      return frame >= 0 && frame < firstFrames[gop];
    }
    boolean cutOut = packets.has(packet, Mark.CUT_OUT);
    int firstShown = cutOut ? firstPackets[gop] : packetOfFrame[firstFrames[gop]];
    if (packets.pts(packet) == Packet.NO_TIME || (!cutOut && packet < firstShown)) {
      return gop == 0 && packets.has(packet, Mark.SHOWN) && !splitsFrames;
    }
    return packets.has(packet, Mark.SHOWN) && packets.pts(packet) < packets.pts(firstShown);
  }

  /** The most pictures that a decoder has to hold back to give them in display order. */
  int reorderDelay() {
    int delay = 0;
    int decoded = 0;
    for (int frame : frameOfPacket) {
      delay = frame < 0 ? delay : Math.max(delay, decoded++ - frame);
    }
    return delay;
  }

  long memoryBytes() {
    return (long) Integer.BYTES * (packetOfFrame.length + frameOfPacket.length + 2L * count());
  }

  /** Packets before the last start that precedes all frames need not be decoded at all. */
  private int firstUsefulPacket() {
    int first = Arrays.stream(packetOfFrame).min().orElseThrow();
    for (int packet = first; packet > 0; packet--) {
      boolean leadsNothing = packets.has(packet, Mark.CLOSED) || packetOfFrame[0] == packet;
      if (packets.has(packet, Mark.START) && leadsNothing) {
        return packet;
      }
    }
    return 0;
  }

  private void findStarts(IntStream.Builder startPackets, IntStream.Builder startFrames) {
    int[] earliestFromHere = packetOfFrame.clone();
    for (int frame = earliestFromHere.length - 2; frame >= 0; frame--) {
      earliestFromHere[frame] = Math.min(earliestFromHere[frame], earliestFromHere[frame + 1]);
    }
    for (int frame = 1; frame < packetOfFrame.length; frame++) {
      int packet = packetOfFrame[frame];
      if (packets.has(packet, Mark.START) && earliestFromHere[frame] == packet) {
        startPackets.add(packet);
        startFrames.add(frame);
      }
    }
  }
}
