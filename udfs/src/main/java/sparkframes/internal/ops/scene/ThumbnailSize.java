package sparkframes.internal.ops.scene;

import sparkframes.internal.value.FrameFormat;

/** The size of the small HSV pictures that scene scores compare. */
record ThumbnailSize(int width, int height) {
  private static final int LONGER_SIDE = 256;

  /** With the proportions of a frame, and no larger than it. */
  static ThumbnailSize of(FrameFormat frame) {
    double factor = Math.max(1, (double) Math.max(frame.width(), frame.height()) / LONGER_SIDE);
    return new ThumbnailSize(
        (int) Math.max(1, Math.rint(frame.width() / factor)),
        (int) Math.max(1, Math.rint(frame.height() / factor)));
  }

  LinearTaps across(FrameFormat source) {
    return new LinearTaps(source.width(), width);
  }

  LinearTaps down(FrameFormat source) {
    return new LinearTaps(source.height(), height);
  }
}
