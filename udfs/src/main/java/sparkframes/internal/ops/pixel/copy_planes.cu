// Crops, flips and quarter turns. A tile of 32 x 32 pixels passes through shared memory, so that
// both the reads and the writes of a warp run along rows even where the axes are swapped.
#include "frames.cuh"

constexpr int TILE = 32;
constexpr int WARPS = 8;

struct Plane {
  int origin, step_x, step_y, target_offset, width, height;
};

struct PlaneCopy {
  int plane_count;
  Plane planes[4];
};

template <typename T, int COUNT>
struct Pixel {
  T samples[COUNT];
};

template <typename P>
DEVICE void copy_planes(const Addresses& sources, const Addresses& targets, const PlaneCopy& job) {
  __shared__ P tile[TILE][TILE + 1];
  int frame = blockIdx.z / job.plane_count;
  const Plane& plane = job.planes[blockIdx.z % job.plane_count];
  int left = blockIdx.x * TILE;
  int top = blockIdx.y * TILE;
  if (left >= plane.width || top >= plane.height) return;

  bool transposes = plane.step_x != (int)sizeof(P) && plane.step_x != -(int)sizeof(P);
  const u8* origin = sources.at[frame] + plane.origin;
#pragma unroll
  for (int line = 0; line < TILE; line += WARPS) {
    int x = transposes ? line + threadIdx.y : threadIdx.x;
    int y = transposes ? threadIdx.x : line + threadIdx.y;
    if (left + x < plane.width && top + y < plane.height) {
      int offset = (left + x) * plane.step_x + (top + y) * plane.step_y;
      tile[y][x] = *reinterpret_cast<const P*>(origin + offset);
    }
  }
  __syncthreads();

  P* target = reinterpret_cast<P*>(targets.at[frame] + plane.target_offset);
#pragma unroll
  for (int line = 0; line < TILE; line += WARPS) {
    int x = threadIdx.x;
    int y = line + threadIdx.y;
    if (left + x < plane.width && top + y < plane.height) {
      target[(top + y) * plane.width + left + x] = tile[y][x];
    }
  }
}

#define COPY_PLANES(name, T, COUNT)                                                             \
  KERNEL name(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE PlaneCopy job) { \
    copy_planes<Pixel<T, COUNT>>(sources, targets, job);                                        \
  }

COPY_PLANES(copy_planes_1, u8, 1)
COPY_PLANES(copy_planes_2, u16, 1)
COPY_PLANES(copy_planes_3, u8, 3)
COPY_PLANES(copy_planes_4, u32, 1)
COPY_PLANES(copy_planes_6, u16, 3)
COPY_PLANES(copy_planes_8, u32, 2)
