package sparkframes.internal.bitstream;

import java.nio.ByteBuffer;
import sparkframes.internal.bitstream.PacketInfo.Content;
import sparkframes.internal.bitstream.PacketInfo.Role;
import sparkframes.internal.demux.Bytes;

/** AV1, whose packets are temporal units: any number of hidden frames, and one that is shown. */
final class Av1Bitstream implements Bitstream {
  private static final int SEQUENCE_HEADER = 1;
  private static final int FRAME_HEADER = 3;
  private static final int FRAME = 6;
  private static final int KEY_FRAME_TYPE = 0;

  private boolean stillPictures;

  @Override
  public PacketInfo inspect(ByteBuffer packet, int sizeBytes) {
    ByteBuffer units = packet.duplicate();
    Bytes sequence = Bytes.EMPTY;
    int shownFrames = 0;
    boolean key = false;
    while (units.hasRemaining()) {
      int header = units.get();
      if ((header & 4) != 0 && units.hasRemaining()) {
        units.get();
      }
      long length = (header & 2) != 0 ? variableLength(units) : sizeBytes - units.position();
      if (header < 0 || length > sizeBytes - units.position()) {
        return PacketInfo.of(Content.MALFORMED, Role.REFERENCE);
      }
      ByteBuffer body = units.slice(units.position(), (int) Math.min(length, units.remaining()));
      units.position(units.position() + body.limit());
      int type = header >> 3 & 0xF;
      BitReader fields = new BitReader(body);
      if (type == SEQUENCE_HEADER) {
        sequence = Bytes.copyOf(body);
        stillPictures = fields.skip(4).flag();
      } else if ((type == FRAME_HEADER || type == FRAME) && body.hasRemaining()) {
        boolean showsEarlierFrame = !stillPictures && fields.flag();
        boolean keyFrame =
            stillPictures || (!showsEarlierFrame && fields.bits(2) == KEY_FRAME_TYPE);
        boolean shown = stillPictures || showsEarlierFrame || fields.flag();
        if (keyFrame && !shown) {
          return PacketInfo.of(Content.UNKNOWN, Role.REFERENCE);
        }
        key |= keyFrame;
        shownFrames += shown ? 1 : 0;
      }
    }
    Content content =
        shownFrames == 0 ? Content.NOTHING : shownFrames == 1 ? Content.PICTURE : Content.UNKNOWN;
    Role role = key && !sequence.isEmpty() ? Role.CLOSED_START : Role.REFERENCE;
    return new PacketInfo(content, role, key, false, Bytes.EMPTY, false, sequence);
  }

  private static long variableLength(ByteBuffer bytes) {
    long value = 0;
    for (int part = 0; part < 8 && bytes.hasRemaining(); part++) {
      byte next = bytes.get();
      value |= (next & 0x7FL) << 7 * part;
      if (next >= 0) {
        break;
      }
    }
    return value;
  }
}
