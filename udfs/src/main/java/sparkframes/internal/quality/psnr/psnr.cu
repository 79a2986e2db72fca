// Sums of squared errors. Integer sums do not depend on the order of the atomics.
#include "frames.cuh"

struct Plane {
  int offset_bytes, stride, width, height;
};

struct Planes {
  Plane at[3];
};

template <typename Sample>
struct alignas(16) Chunk {
  static constexpr int SIZE = 16 / sizeof(Sample);
  Sample at[SIZE];
};

DEVICE u32 squared_difference(u32 first, u32 second) {
  u32 difference = first - second;
  return difference * difference;
}

// Sum is wide enough for the errors of one chunk.
template <typename Sample, typename Sum>
DEVICE void squared_error(const u8* reference_frame, const u8* distorted_frame, Plane plane,
                          u64* sums) {
  const Sample* reference = (const Sample*)(reference_frame + plane.offset_bytes);
  const Sample* distorted = (const Sample*)(distorted_frame + plane.offset_bytes);
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int step = gridDim.x * blockDim.x;
  int count = plane.stride * plane.height;
  bool is_dense = plane.width == plane.stride && (((u64)reference | (u64)distorted) & 15) == 0;
  int chunks = is_dense ? count / Chunk<Sample>::SIZE : 0;

  u64 total = 0;
  for (int index = first; index < chunks; index += step) {
    Chunk<Sample> one = ((const Chunk<Sample>*)reference)[index];
    Chunk<Sample> other = ((const Chunk<Sample>*)distorted)[index];
    Sum sum = 0;
#pragma unroll
    for (int lane = 0; lane < Chunk<Sample>::SIZE; lane++) {
      sum += squared_difference(one.at[lane], other.at[lane]);
    }
    total += sum;
  }
  for (int index = chunks * Chunk<Sample>::SIZE + first; index < count; index += step) {
    if (plane.width == plane.stride || index % plane.stride < plane.width) {
      total += squared_difference(reference[index], distorted[index]);
    }
  }
  total = warp_sum(total);
  if (threadIdx.x % 32 == 0 && total != 0) {
    atomicAdd(&sums[blockIdx.z * gridDim.y + blockIdx.y], total);
  }
}

KERNEL squared_error_8(BY_VALUE Addresses references, BY_VALUE Addresses distorted,
                       BY_VALUE Planes planes, u64* sums) {
  squared_error<u8, u32>(references.at[blockIdx.z], distorted.at[blockIdx.z],
                         planes.at[blockIdx.y], sums);
}

KERNEL squared_error_16(BY_VALUE Addresses references, BY_VALUE Addresses distorted,
                        BY_VALUE Planes planes, u64* sums) {
  squared_error<u16, u64>(references.at[blockIdx.z], distorted.at[blockIdx.z],
                          planes.at[blockIdx.y], sums);
}
