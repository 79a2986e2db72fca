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
  if (phase >= period) phase %= period;
  return phase < size ? phase : period - phase;
}

// As inside(), for a sample in a row of interleaved channels.
DEVICE int inside_row(int sample, int length, int step, int border) {
  if ((u32)sample < (u32)length) return sample;
  if (border == CONSTANT) return OUTSIDE;
  if (step == 1) return inside(sample, length, border);
  int pixel = (sample < 0 ? sample - step + 1 : sample) / step;
  return inside(pixel, length / step, border) * step + sample - pixel * step;
}
