package sparkframes.internal.ops.pixel;

/** Turns a fixed-point sum into {@code ((sum + bias) >> shift) + lift}, from low to high. */
public record Rounding(int bias, int shift, int lift, int low, int high) {
  public static Rounding clampTo(int high) {
    return new Rounding(0, 0, 0, 0, high);
  }

  /** To the nearest integer from 0 to {@code high}, halves going up. */
  public static Rounding nearest(int shift, int high) {
    return new Rounding(1 << (shift - 1), shift, 0, 0, high);
  }

  int apply(int sum) {
    return Math.min(Math.max(((sum + bias) >> shift) + lift, low), high);
  }

  void writeTo(Words words) {
    words.add(bias, shift, lift, low, high);
  }
}
