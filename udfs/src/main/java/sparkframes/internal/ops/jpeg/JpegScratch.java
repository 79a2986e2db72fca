package sparkframes.internal.ops.jpeg;

import java.lang.ref.WeakReference;

/**
 * The arrays in which a thread transforms blocks. It reuses them, since clearing new ones takes a
 * fifth of a small picture's time.
 */
record JpegScratch(int units, JpegBlocks luma, JpegBlocks chroma) {
  /** Weak, so that a pooled thread that has stopped coding holds no memory. */
  private static final ThreadLocal<WeakReference<JpegScratch>> LATEST =
      ThreadLocal.withInitial(() -> new WeakReference<>(null));

  static JpegScratch forUnits(int units) {
    JpegScratch scratch = LATEST.get().get();
    if (scratch == null || scratch.units != units) {
      scratch = new JpegScratch(units, new JpegBlocks(4 * units), new JpegBlocks(2 * units));
      LATEST.set(new WeakReference<>(scratch));
    }
    return scratch;
  }
}
