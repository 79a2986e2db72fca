package sparkframes.internal.gpu;

/** The shape of a launch. {@code sharedBytes} is dynamic shared memory, and may pass 48 KiB. */
public record Grid(
    int blocksX, int blocksY, int blocksZ, int threadsX, int threadsY, int sharedBytes) {

  public static Grid of(int blocksX, int blocksY, int blocksZ, int threadsX, int threadsY) {
    return new Grid(blocksX, blocksY, blocksZ, threadsX, threadsY, 0);
  }

  /** At least one thread for each of width x height items, in each of {@code layers} layers. */
  public static Grid covering(int width, int height, int layers, int threadsX, int threadsY) {
    return of(blocks(width, threadsX), blocks(height, threadsY), layers, threadsX, threadsY);
  }

  public static int blocks(long items, int itemsPerBlock) {
    return Math.toIntExact((items + itemsPerBlock - 1) / itemsPerBlock);
  }

  public Grid withSharedBytes(int bytes) {
    return new Grid(blocksX, blocksY, blocksZ, threadsX, threadsY, bytes);
  }
}
