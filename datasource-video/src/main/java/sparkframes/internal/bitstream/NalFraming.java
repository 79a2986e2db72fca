package sparkframes.internal.bitstream;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import sparkframes.internal.demux.Bytes;
import sparkframes.internal.demux.CodecParameters;

/**
 * Splits and joins the NAL units in the packets of an H.264 or HEVC stream. Each unit is preceded
 * either by its length, as in MP4, or by a start code, as in Annex B.
 */
public final class NalFraming {
  private static final int START_CODES = 0;
  private static final int START_CODE = 1;
  private static final int HEVC_ARRAYS_OFFSET = 22;
  private static final int H264_SEQUENCE_PARAMETERS = 7;
  private static final int HEVC_SEQUENCE_PARAMETERS = 33;

  /**
   * More zeros than usual padding. Phones' encoders pad each slice with zeros, to a multiple of 16
   * bytes or so.
   */
  private static final ByteBuffer LONG_RUN = ByteBuffer.allocate(32);

  private final int lengthBytes;
  private final boolean hevc;
  private final List<ByteBuffer> containerUnits = new ArrayList<>();

  private NalFraming(int lengthBytes, boolean hevc) {
    this.lengthBytes = lengthBytes;
    this.hevc = hevc;
  }

  public static NalFraming of(CodecParameters parameters) {
    ByteBuffer extradata = parameters.extradata().view();
    boolean hevc = parameters.codecId() == AV_CODEC_ID_HEVC;
    boolean isRecord =
        hevc
            ? extradata.limit() > HEVC_ARRAYS_OFFSET && extradata.getInt(0) >>> 8 > START_CODE
            : extradata.limit() > 6 && extradata.get(0) == 1;
    if (!isRecord) {
      NalFraming framing = new NalFraming(START_CODES, hevc);
      framing.split(extradata, extradata.limit(), unit -> false, framing.containerUnits);
      return framing;
    }
    NalFraming framing = new NalFraming((extradata.get(hevc ? 21 : 4) & 3) + 1, hevc);
    if (hevc) {
      int arrays = extradata.position(HEVC_ARRAYS_OFFSET).get() & 0xFF;
      for (int array = 0; array < arrays && extradata.remaining() >= 3; array++) {
        extradata.get();
        framing.takeUnits(extradata, extradata.getChar());
      }
    } else {
      framing.takeUnits(extradata, extradata.position(5).get() & 0x1F);
      framing.takeUnits(extradata, extradata.hasRemaining() ? extradata.get() & 0xFF : 0);
    }
    return framing;
  }

  /** The parameter sets that the container holds apart from the packets. */
  List<ByteBuffer> containerUnits() {
    return containerUnits;
  }

  /** Whether the container holds exactly one sequence parameter set. */
  public boolean containerHasOneSequence() {
    return containerUnits.stream().filter(this::isSequence).count() == 1;
  }

  private boolean isSequence(ByteBuffer unit) {
    return hevc
        ? (unit.get(0) >> 1 & 0x3F) == HEVC_SEQUENCE_PARAMETERS
        : (unit.get(0) & 0x1F) == H264_SEQUENCE_PARAMETERS;
  }

  /**
   * Adds a packet's NAL units to a list, and says whether their framing is intact.
   *
   * @param isLast with start codes, a unit that this accepts is taken to fill the rest of the
   *     packet, which saves searching its slice data
   */
  boolean split(
      ByteBuffer packet, int sizeBytes, Predicate<ByteBuffer> isLast, List<ByteBuffer> units) {
    int end = packet.limit();
    if (lengthBytes == START_CODES) {
      int start = afterStartCode(packet, 0);
      boolean sound = start < end;
      while (start < end) {
        ByteBuffer rest = packet.slice(start, end - start);
        int next = isLast.test(rest) ? end : afterStartCode(packet, start);
        int stop = next < end ? next - 3 : end;
        while (stop > start + 1 && packet.get(stop - 1) == 0) {
          stop--;
        }
        units.add(rest.limit(Math.max(1, stop - start)));
        start = next;
      }
      return sound;
    }
    for (long at = 0; at + lengthBytes < end; ) {
      long length = 0;
      for (int part = 0; part < lengthBytes; part++) {
        length = length << 8 | (packet.get((int) at++) & 0xFF);
      }
      if (length == 0 || at + length > sizeBytes) {
        // Zeros after the last unit are padding.
        return length == 0 && !units.isEmpty();
      }
      units.add(packet.slice((int) at, (int) Math.min(length, end - at)));
      at += length;
    }
    return true;
  }

  /** Each NAL unit of a whole packet, or none if its framing is broken. */
  public List<ByteBuffer> unitsOf(ByteBuffer packet) {
    List<ByteBuffer> units = new ArrayList<>();
    return split(packet, packet.limit(), unit -> false, units) ? units : List.of();
  }

  /**
   * Whether a slice has a run of zeros inside it, as an unfinished download or a bad sector leaves.
   * No encoder writes three zero bytes in a row there. Zeros at the end of a unit do not count,
   * since they can be padding.
   */
  boolean hasZerosWithin(ByteBuffer packet, Predicate<ByteBuffer> isSlice) {
    List<ByteBuffer> units = new ArrayList<>();
    split(packet, packet.limit(), isSlice, units);
    for (ByteBuffer unit : units) {
      int end = isSlice.test(unit) ? unit.limit() : 0;
      for (int at = 0; at + Long.BYTES < end; at += Long.BYTES) {
        if (unit.getLong(at) == 0) {
          while (at < end && unit.get(at) == 0) {
            at++;
          }
          if (at < end && (lengthBytes != START_CODES || unit.get(at) != START_CODE)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * Whether a length-prefixed unit ends in more zeros than alignment would add. They are either
   * padding or overwritten data, and only decoding the slice can tell which.
   */
  public boolean hasZerosAtEnd(List<ByteBuffer> units) {
    return lengthBytes != START_CODES && units.stream().anyMatch(NalFraming::endsInLongRun);
  }

  private static boolean endsInLongRun(ByteBuffer unit) {
    int start = unit.limit() - LONG_RUN.limit();
    return start > 0 && unit.slice(start, LONG_RUN.limit()).equals(LONG_RUN);
  }

  /** Joins units in this stream's framing, so that they can be put in front of a packet. */
  public Bytes frame(List<ByteBuffer> units) {
    if (units.isEmpty()) {
      return Bytes.EMPTY;
    }
    int prefixBytes = lengthBytes == START_CODES ? Integer.BYTES : lengthBytes;
    ByteBuffer framed = ByteBuffer.allocate(bytesOf(units) + prefixBytes * units.size());
    for (ByteBuffer unit : units) {
      int prefix = lengthBytes == START_CODES ? START_CODE : unit.limit();
      for (int part = prefixBytes - 1; part >= 0; part--) {
        framed.put((byte) (prefix >> 8 * part));
      }
      framed.put(unit.duplicate());
    }
    return Bytes.copyOf(framed.flip());
  }

  /**
   * The pieces of a packet that make it Annex B when each is put behind a start code, or an empty
   * list if its framing is broken.
   *
   * @param withContainerUnits whether the container's parameter sets come first
   */
  public List<ByteBuffer> annexBPieces(ByteBuffer packet, boolean withContainerUnits) {
    List<ByteBuffer> units = new ArrayList<>();
    if (!split(packet, packet.limit(), unit -> true, units)) {
      return List.of();
    }
    if (withContainerUnits) {
      units.addAll(0, containerUnits);
    }
    return units;
  }

  /** The size that {@link #writeAnnexB} needs. */
  public static int annexBBytes(List<ByteBuffer> pieces) {
    return bytesOf(pieces) + Integer.BYTES * pieces.size();
  }

  public static void writeAnnexB(List<ByteBuffer> pieces, ByteBuffer into) {
    pieces.forEach(piece -> into.putInt(START_CODE).put(piece.duplicate()));
  }

  /**
   * The first bytes of a unit, without the emulation prevention bytes that keep its data from
   * looking like a start code.
   */
  static ByteBuffer unescape(ByteBuffer unit, int mostBytes) {
    ByteBuffer plain = ByteBuffer.allocate(Math.min(unit.limit(), mostBytes));
    int zeros = 0;
    for (int at = 0; at < unit.limit() && plain.hasRemaining(); at++) {
      byte value = unit.get(at);
      if (zeros < 2 || value != 3) {
        plain.put(value);
      }
      zeros = value == 0 ? zeros + 1 : 0;
    }
    return plain.flip();
  }

  /** The position after the next 00 00 01, or the end. */
  static int afterStartCode(ByteBuffer bytes, int from) {
    int end = bytes.limit();
    for (int at = from + 2; at < end; ) {
      int value = bytes.get(at) & 0xFF;
      if (value == 1 && bytes.get(at - 1) == 0 && bytes.get(at - 2) == 0) {
        return at + 1;
      }
      at += value == 0 ? 1 : 3;
    }
    return end;
  }

  private static int bytesOf(List<ByteBuffer> units) {
    int sum = 0;
    for (ByteBuffer unit : units) {
      sum += unit.limit();
    }
    return sum;
  }

  private void takeUnits(ByteBuffer record, int count) {
    for (int unit = 0; unit < count && record.remaining() > 2; unit++) {
      int length = Math.min(record.getChar(), record.remaining());
      if (length > 0) {
        containerUnits.add(record.slice(record.position(), length));
      }
      record.position(record.position() + length);
    }
  }
}
