package sparkframes.internal.decode;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.bitstream.Bitstream;
import sparkframes.internal.bitstream.FrameNumbers;
import sparkframes.internal.bitstream.PacketInfo;
import sparkframes.internal.bitstream.PacketInfo.Content;
import sparkframes.internal.bitstream.PacketInfo.Role;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.Gops;
import sparkframes.internal.index.PacketCursor;
import sparkframes.internal.index.PacketTable;
import sparkframes.internal.memory.Resource;

/**
 * One try at decoding a range of frames with one decoder, from the start of a GOP to the end of the
 * range or the first fault. It checks the decoder against the index: every picture must come out,
 * undamaged and in the expected order.
 *
 * <p>A frame is passed on only when all pictures that were decoded before it have come out
 * undamaged. A B-frame comes out before a picture that it refers to, and damage in that picture
 * spoils the B-frame too.
 */
final class DecodeAttempt implements PictureDecoder.Pictures, Resource {
  /** No decoder holds back so many pictures, even with threads, so the oldest must be lost. */
  private static final int MOST_OUTSTANDING = 96;

  private static final String LOST = "a picture is missing or out of order";

  private static final String REPAIRED = "a picture does not decode";
  private static final String HOLE = "part of a picture was overwritten with zeros";

  /** The earliest packet that is known to be bad. */
  record Fault(int packet, String cause) {
    /**
     * Whether the picture's data was found bad, as opposed to the decoder refusing or losing it.
     */
    boolean isInPicture() {
      return cause.equals(REPAIRED) || cause.equals(HOLE);
    }
  }

  private record Held(int number, int packet, DecodedPicture frame) {}

  private final Gops gops;
  private final PacketTable packets;
  private final FrameSelection wanted;
  private final FrameSink sink;
  private final int gop;
  private final DecodeRange range;
  private final PictureDecoder decoder;
  private final FrameNumbers numbers;

  /** The packets that were sent, and whose pictures have not come out yet. */
  private final TreeSet<Integer> outstanding = new TreeSet<>();

  /** The frames that have come out, and wait for the pictures that were decoded before them. */
  private final Deque<Held> held = new ArrayDeque<>();

  private int expectedFrame;
  private int undeliveredFrame;
  private @Nullable Fault fault;

  DecodeAttempt(
      ReadContext context, FrameSink sink, int gop, DecodeRange range, PictureDecoder decoder) {
    this.gops = context.index().gops();
    this.packets = context.index().packets();
    this.wanted = context.wanted();
    this.sink = sink;
    this.gop = gop;
    this.range = range;
    this.decoder = decoder;
    numbers = new FrameNumbers(context.index().decoderParameters());
    expectedFrame = range.firstFrame();
    undeliveredFrame = range.firstFrame();
  }

  /**
   * The first wanted frame that has not been delivered. It may lie beyond the range, and is -1 if
   * there is none.
   */
  int undeliveredFrame() {
    return undeliveredFrame;
  }

  /**
   * Decodes the range into the sink. Gives the fault that stopped it, or empty if every frame was
   * delivered.
   */
  Optional<Fault> decode(PacketCursor cursor, Bitstream bitstream) {
    int first = gops.firstPacket(gop);
    int last = lastPacket();
    for (int number = first; number <= last && fault == null; number++) {
      sink.throwIfClosed();
      Packet packet = cursor.read(number, last);
      if (number == first) {
        packet.prepend(packets.headersFor(number));
      }
      PacketInfo info = bitstream.inspect(packet.bytes(), packet.sizeBytes());
      // An index made from an MP4's sample table has not read the packets, so missing reference
      // pictures are looked for here. Other indexes have found them already.
      if (packets.arePlainRanges() && numbers.hasGapBefore(packet, info)) {
        fail(number, FrameNumbers.GAP);
        break;
      }
      if (packet.sizeBytes() == 0 || canSkip(number, info)) {
        continue;
      }
      if (bitstream.hasHole(packet.bytes()) && !gops.isLeading(number, gop)) {
        fail(number, HOLE);
      } else {
        send(packet, number, info);
      }
    }
    Optional<String> error = decoder.drain(this);
    if (!outstanding.isEmpty()) {
      fail(outstanding.first(), error.orElse(LOST));
    }
    boolean complete = undeliveredFrame < 0 || undeliveredFrame > range.lastFrame();
    return complete
        ? Optional.empty()
        : Optional.of(fault != null ? fault : new Fault(gops.packetOf(undeliveredFrame), LOST));
  }

  @Override
  public boolean wants(long packet) {
    if (packet < 0 || packet >= packets.count()) {
      return false;
    }
    int frame = gops.frameOf((int) packet);
    return frame >= range.firstFrame() && frame <= range.lastFrame() && wanted.contains(frame);
  }

  @Override
  public void accept(long tag, @Nullable DecodedPicture frame, boolean damaged) {
    boolean known = tag >= 0 && tag < packets.count();
    int packet = (int) tag;
    if (known && damaged && !gops.isLeading(packet, gop)) {
      fail(packet, REPAIRED);
    }
    int number = known && outstanding.remove(packet) ? gops.frameOf(packet) : -1;
    failOvertaken(number);
    if (frame != null && number == expectedFrame && number >= 0) {
      held.add(new Held(number, packet, frame));
      expectedFrame = wanted.next(number + 1);
    } else if (frame != null) {
      frame.close();
    }
    deliverCleared();
  }

  private int lastPacket() {
    int last = 0;
    for (int frame = range.firstFrame();
        frame >= 0 && frame <= range.lastFrame();
        frame = wanted.next(frame + 1)) {
      last = Math.max(last, gops.lastPacketOf(frame));
    }
    return last;
  }

  /**
   * Whether a packet is neither wanted nor referred to by a wanted picture. Nothing is skipped
   * where fields have packets of their own, since the index cannot tell whether a second field is
   * wanted.
   */
  private boolean canSkip(int number, PacketInfo info) {
    return !gops.splitsFrames()
        && !wants(number)
        && (info.role() == Role.DISPOSABLE
            || (info.role() == Role.LEADING_REFERENCE && gops.isLeading(number, gop)));
  }

  private void send(Packet packet, int number, PacketInfo info) {
    boolean leading = gops.isLeading(number, gop);
    boolean givesFrame = gops.frameOf(number) >= 0;
    if (givesFrame && !leading) {
      outstanding.add(number);
    }
    Optional<String> error = decoder.send(packet, number, info, this);
    boolean harmless = leading || (!givesFrame && info.content() == Content.NOTHING);
    if (error.isPresent() && !(harmless && decoder.goesOnAfterError())) {
      fail(number, error.get());
    } else if (outstanding.size() > MOST_OUTSTANDING) {
      fail(outstanding.first(), LOST);
    }
  }

  /** Pictures come out in display order, so one that is still missing before this frame is lost. */
  private void failOvertaken(int frame) {
    for (int packet : outstanding) {
      if (gops.frameOf(packet) < frame) {
        fail(packet, LOST);
        return;
      }
    }
  }

  private void fail(int packet, String cause) {
    if (fault == null || packet < fault.packet()) {
      fault = new Fault(packet, cause);
    }
  }

  private void deliverCleared() {
    while (!held.isEmpty() && isCleared(held.getFirst().packet())) {
      Held next = held.removeFirst();
      // In this order, a frame for which the sink has no memory is left to the next attempt.
      sink.frame(next.number(), next.frame());
      undeliveredFrame = wanted.next(next.number() + 1);
    }
  }

  private boolean isCleared(int packet) {
    return (outstanding.isEmpty() || outstanding.first() > packet)
        && (fault == null || (decoder.blamesRightPacket() && packet < fault.packet()));
  }

  @Override
  public void close() {
    held.forEach(it -> it.frame().close());
    held.clear();
  }
}
