package sparkframes.internal.decode;

import java.util.Optional;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.Gops;
import sparkframes.internal.index.VideoIndex;

/**
 * A stretch of frames that one thread decodes without restarting its decoder. Both ends are wanted
 * frames, and are included.
 */
record DecodeRange(int firstFrame, int lastFrame) {

  /**
   * The range that begins with the first wanted frame at or after {@code from}. It extends into the
   * next GOP as long as decoding the unwanted frames in between is cheaper than restarting the
   * decoder.
   *
   * @param enoughFrames the range ends with the GOP in which it reaches this length
   */
  static Optional<DecodeRange> next(Gops gops, FrameSelection wanted, int from, int enoughFrames) {
    int first = wanted.next(from);
    if (first < 0) {
      return Optional.empty();
    }
    for (int gop = gops.containing(first); ; gop++) {
      int end = gops.firstFrame(gop + 1);
      int last = wanted.previous(end - 1);
      int following = wanted.next(end);
      if (following < 0
          || end - first >= enoughFrames
          || end - last > 2
          || gops.containing(following) > gop + 1) {
        return Optional.of(new DecodeRange(first, last));
      }
    }
  }

  /** How many pixels are decoded for it, from the start of its first GOP. */
  long pixels(VideoIndex index) {
    return index.cost(firstFrame, lastFrame + 1);
  }
}
