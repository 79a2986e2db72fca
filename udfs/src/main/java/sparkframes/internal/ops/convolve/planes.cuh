// How one launch covers every plane of a batch: blockIdx.z is the frame, and along blockIdx.y the
// tiles of one plane follow those of the plane before.
#pragma once
#include "frames.cuh"

enum Border { REFLECT101, REPLICATE, CONSTANT };
constexpr int OUTSIDE = -1;

// Lengths and offsets count samples.
struct Plane {
  int first_block;
  int offset;
  int length;
  int height;
};

// The Java class PlaneLayout.
struct Layout {
  Plane planes[4];
  int step;  // from a sample to the same channel's next one
  int frame_samples;
  int max_sample;
};

DEVICE const Plane& plane_of_block(const Layout& layout) {
  int block = blockIdx.y;
  return layout.planes[(block >= layout.planes[1].first_block) +
                       (block >= layout.planes[2].first_block) +
                       (block >= layout.planes[3].first_block)];
}

DEVICE int inside(int position, int size, int border) {
  if ((u32)position < (u32)size) return position;
  if (border == CONSTANT) return OUTSIDE;
  if (border == REPLICATE || size == 1) return position < 0 ? 0 : size - 1;
  int period = 2 * size - 2;
  int phase = position < 0 ? -position : position;
  // A loop is far less code than a division, and only runs for a kernel larger than the plane.
#pragma unroll 1
  while (phase >= period) phase -= period;
  return phase < size ? phase : period - phase;
}

// As inside(), for a sample in a row of interleaved channels.
DEVICE int inside_row(int sample, int length, int step, int border) {
  if ((u32)sample < (u32)length) return sample;
  if (border == CONSTANT) return OUTSIDE;
  if (step == 1) return inside(sample, length, border);
  // Packed formats have three or four channels; constant divisors are cheap.
  int pixel = step == 3 ? (sample < 0 ? sample - 2 : sample) / 3 : sample >> 2;
  int width = step == 3 ? length / 3 : length >> 2;
  return inside(pixel, width, border) * step + sample - pixel * step;
}
