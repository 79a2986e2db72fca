package sparkframes.internal.bitstream;

import java.nio.ByteBuffer;
import java.util.Set;

/** The fields of an H.264 sequence parameter set that tell how pictures are counted and ordered. */
final class H264Sequence {
  private static final int MOST_BYTES = 1 << 10;
  private static final int BASELINE = 66;
  private static final int EXTENDED_ASPECT_RATIO = 255;
  private static final Set<Integer> HIGH_PROFILES =
      Set.of(44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 144, 244);

  final int id;
  final boolean separatePlanes;
  final boolean hasChroma;
  final int frameNumberBits;
  final int orderType;
  final int orderBits;
  final boolean hasOrderDeltas;
  final boolean allowsGaps;
  final boolean mayHaveFields;
  final Reordering reordering;

  H264Sequence(ByteBuffer unit) {
    BitReader fields = new BitReader(NalFraming.unescape(unit, MOST_BYTES)).skip(8);
    int profile = fields.bits(8);
    id = fields.skip(16).golomb();
    boolean high = HIGH_PROFILES.contains(profile);
    int chromaFormat = high ? fields.golomb() : 1;
    separatePlanes = chromaFormat == 3 && fields.flag();
    hasChroma = chromaFormat != 0 && !separatePlanes;
    if (high && fields.skipGolombs(2).skip(1).flag()) {
      skipScalingLists(fields, chromaFormat == 3 ? 12 : 8);
    }
    frameNumberBits = 4 + Math.min(fields.golomb(), 12);
    orderType = fields.golomb();
    orderBits = orderType == 0 ? 4 + Math.min(fields.golomb(), 12) : 0;
    hasOrderDeltas = orderType == 1 && !fields.flag();
    if (orderType == 1) {
      fields.skipGolombs(Math.min(fields.skipGolombs(2).golomb(), 255));
    }
    allowsGaps = fields.skipGolombs(1).flag();
    mayHaveFields = !fields.skipGolombs(2).flag();
    boolean cropped = fields.skip(mayHaveFields ? 2 : 1).flag();
    boolean hasUsability = fields.skipGolombs(cropped ? 4 : 0).flag();
    if (profile == BASELINE || orderType == 2) {
      reordering = Reordering.NONE;
    } else {
      reordering = hasUsability ? reorderingInUsability(fields) : Reordering.POSSIBLE;
    }
  }

  private static void skipScalingLists(BitReader fields, int lists) {
    for (int list = 0; list < lists; list++) {
      int entries = fields.flag() ? (list < 6 ? 16 : 64) : 0;
      for (int entry = 0, scale = 8; entry < entries && scale != 0; entry++) {
        int code = fields.golomb();
        scale = (scale + (code % 2 == 1 ? (code + 1) / 2 : -code / 2)) & 0xFF;
      }
    }
  }

  private static Reordering reorderingInUsability(BitReader fields) {
    if (fields.flag() && fields.bits(8) == EXTENDED_ASPECT_RATIO) {
      fields.skip(32);
    }
    fields.skip(fields.flag() ? 1 : 0); // overscan
    if (fields.flag() && fields.skip(4).flag()) {
      fields.skip(24); // colour tags
    }
    fields.skipGolombs(fields.flag() ? 2 : 0); // chroma location
    fields.skip(fields.flag() ? 65 : 0); // timing
    boolean hasStreamBuffers = skipBufferModel(fields);
    boolean hasPictureBuffers = skipBufferModel(fields);
    if (!fields.skip(hasStreamBuffers || hasPictureBuffers ? 2 : 1).flag()) {
      return Reordering.POSSIBLE;
    }
    return fields.skip(1).skipGolombs(4).golomb() > 0 ? Reordering.DECLARED : Reordering.NONE;
  }

  private static boolean skipBufferModel(BitReader fields) {
    if (!fields.flag()) {
      return false;
    }
    int buffers = Math.min(fields.golomb() + 1, 32);
    fields.skip(8);
    for (int buffer = 0; buffer < buffers; buffer++) {
      fields.skipGolombs(2).skip(1);
    }
    fields.skip(20);
    return true;
  }
}
