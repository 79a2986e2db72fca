package sparkframes.internal.clip;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** One shot: a textured landscape that pans, and a disc that crosses it. Planes are 8-bit 4:2:0. */
final class MovingPicture {
  private final int width;
  private final int height;
  private final int tile;
  private final byte[][] textures = new byte[3][];
  private final int speed;

  MovingPicture(int width, int height, long seed, int shot) {
    this.width = width;
    this.height = height;
    tile = Math.min(1024, Math.max(64, Integer.highestOneBit(Math.max(width, height))));
    speed = Math.max(1, width / 400);
    SplittableRandom random = new SplittableRandom(seed * 1009 + shot);
    // Shots alternate between dark and bright, so that a cut is never subtle.
    textures[0] = texture(random, tile, shot % 2 == 0 ? 105 : 150, 46);
    textures[1] = texture(random, tile / 2, 108 + random.nextInt(40), 18);
    textures[2] = texture(random, tile / 2, 108 + random.nextInt(40), 18);
  }

  void draw(int frame, int plane, ByteBuffer into, int stride) {
    int shift = plane == 0 ? 0 : 1;
    int planeWidth = -(-width >> shift);
    int planeHeight = -(-height >> shift);
    double radius = Math.min(planeWidth, planeHeight) / 5.0;
    double centreX = planeWidth * (0.5 + 0.35 * Math.sin(frame * 0.07));
    double centreY = planeHeight * (0.5 + 0.25 * Math.cos(frame * 0.045));
    int panX = (2 * speed * frame) >> shift;
    int panY = (speed * frame) >> shift;
    for (int y = 0; y < planeHeight; y++) {
      copyRow(plane, panX, panY + y, into, y * stride, planeWidth);
      double squared = radius * radius - (y - centreY) * (y - centreY);
      if (squared > 0) {
        int left = (int) Math.max(0, centreX - Math.sqrt(squared));
        int right = (int) Math.min(planeWidth, centreX + Math.sqrt(squared));
        int textureX = left - (int) centreX;
        copyRow(plane, textureX, y - (int) centreY, into, y * stride + left, right - left);
      }
    }
  }

  private void copyRow(int plane, int x, int y, ByteBuffer into, int offset, int length) {
    int side = plane == 0 ? tile : tile / 2;
    int row = Math.floorMod(y, side) * side;
    for (int done = 0; done < length; ) {
      int column = Math.floorMod(x + done, side);
      int count = Math.min(length - done, side - column);
      into.put(offset + done, textures[plane], row + column, count);
      done += count;
    }
  }

  /** Noise at every scale, coarse scales strongest as in nature, that repeats without a seam. */
  private static byte[] texture(SplittableRandom random, int side, int mean, double contrast) {
    float[] sum = new float[side * side];
    double amplitude = contrast;
    for (int cell = side / 4; cell >= 2; cell /= 2) {
      addNoise(random, sum, side, cell, amplitude);
      amplitude *= 0.75;
    }
    byte[] samples = new byte[sum.length];
    for (int at = 0; at < sum.length; at++) {
      samples[at] = (byte) Math.max(16, Math.min(235, mean + Math.round(sum[at])));
    }
    return samples;
  }

  private static void addNoise(
      SplittableRandom random, float[] sum, int side, int cell, double amplitude) {
    int cells = side / cell;
    double[] corners = random.doubles((long) cells * cells, -amplitude, amplitude).toArray();
    for (int y = 0; y < side; y++) {
      int above = y / cell * cells;
      int below = (y / cell + 1) % cells * cells;
      double down = (double) (y % cell) / cell;
      for (int column = 0; column < cells; column++) {
        int next = (column + 1) % cells;
        double left = corners[above + column] * (1 - down) + corners[below + column] * down;
        double right = corners[above + next] * (1 - down) + corners[below + next] * down;
        for (int x = 0; x < cell; x++) {
          sum[y * side + column * cell + x] += (float) (left + (right - left) * x / cell);
        }
      }
    }
  }
}
