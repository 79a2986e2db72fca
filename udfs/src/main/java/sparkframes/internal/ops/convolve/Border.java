package sparkframes.internal.ops.convolve;

import sparkframes.internal.function.Arguments;

/** What lies beyond the edge of a plane. The ordinals are those of {@code planes.cuh}. */
public enum Border {
  REFLECT101,
  REPLICATE,
  CONSTANT;

  /** Stands for the zeros of {@link #CONSTANT}. */
  public static final int OUTSIDE = -1;

  static Border from(Arguments arguments) {
    String name = arguments.text("border");
    for (Border border : values()) {
      if (border.name().equalsIgnoreCase(name)) {
        return border;
      }
    }
    throw arguments.invalid(
        "border", "must be 'reflect101', 'replicate' or 'constant', not '%s'".formatted(name));
  }

  /** Fills two arrays with each sample's left and right neighbour, under {@link #REFLECT101}. */
  public static <R> void neighbours(R row, int length, int step, R left, R right) {
    int second = Math.min(step, length - step);
    System.arraycopy(row, second, left, 0, step);
    System.arraycopy(row, 0, left, step, length - step);
    System.arraycopy(row, step, right, 0, length - step);
    System.arraycopy(row, length - step - second, right, length - step, step);
  }

  /** The position inside {@code 0..size - 1} that stands for any position, however far out. */
  public int inside(int position, int size) {
    if (position >= 0 && position < size) {
      return position;
    }
    return switch (this) {
      case CONSTANT -> OUTSIDE;
      case REPLICATE -> position < 0 ? 0 : size - 1;
      case REFLECT101 -> {
        int period = Math.max(1, 2 * size - 2);
        int phase = Math.abs(position) % period;
        yield phase < size ? phase : period - phase;
      }
    };
  }
}
