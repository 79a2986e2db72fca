// Changes of bit depth. A block takes 4,096 consecutive samples of one plane.
#include "pixels.cuh"

constexpr int THREADS = 256;
constexpr int GROUP = 8;
constexpr int GROUPS_PER_THREAD = 2;

struct Plane {
  int first_block, end_block, source_offset, target_offset, width, samples;
  u32 gain, offset, shift;
};

struct DepthChange {
  int dropped_bits, max_sample;
  Plane planes[4];
  int dither[8][8];
};

DEVICE int changed(const DepthChange& job, const Plane& plane, u32 sample, int x, int y) {
  int dithered = ((sample * plane.gain + plane.offset) >> plane.shift) + job.dither[y & 7][x & 7];
  return min(dithered >> job.dropped_bits, job.max_sample);
}

template <typename In, typename Out>
DEVICE void change_depth(const u8* source, u8* target, const DepthChange& job) {
  int index = 0;
  while ((int)blockIdx.x >= job.planes[index].end_block) index++;
  const Plane& plane = job.planes[index];
  const In* from = reinterpret_cast<const In*>(source + plane.source_offset);
  Out* to = reinterpret_cast<Out*>(target + plane.target_offset);
  int block_start = (blockIdx.x - plane.first_block) * THREADS * GROUP * GROUPS_PER_THREAD;
  int block_end = min(block_start + THREADS * GROUP * GROUPS_PER_THREAD, plane.samples);

  if (plane.width % GROUP != 0 || !is_aligned_for<Samples<In, GROUP>>(from) ||
      !is_aligned_for<Samples<Out, GROUP>>(to)) {
    for (int at = block_start + threadIdx.x; at < block_end; at += THREADS) {
      to[at] = changed(job, plane, from[at], at % plane.width, at / plane.width);
    }
    return;
  }
  Samples<In, GROUP> loaded[GROUPS_PER_THREAD];
#pragma unroll
  for (int group = 0; group < GROUPS_PER_THREAD; group++) {
    int at = block_start + (group * THREADS + threadIdx.x) * GROUP;
    if (at < block_end) loaded[group] = *reinterpret_cast<const Samples<In, GROUP>*>(from + at);
  }
#pragma unroll
  for (int group = 0; group < GROUPS_PER_THREAD; group++) {
    int at = block_start + (group * THREADS + threadIdx.x) * GROUP;
    if (at < block_end) {
      int y = (u32)at / plane.width;
      Samples<Out, GROUP> result;
#pragma unroll
      for (int i = 0; i < GROUP; i++) result.at[i] = changed(job, plane, loaded[group].at[i], i, y);
      *reinterpret_cast<Samples<Out, GROUP>*>(to + at) = result;
    }
  }
}

#define CHANGE_DEPTH(name, In, Out)                                                               \
  KERNEL name(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE DepthChange job) { \
    change_depth<In, Out>(sources.at[blockIdx.y], targets.at[blockIdx.y], job);                   \
  }

CHANGE_DEPTH(change_depth_1_to_1, u8, u8)
CHANGE_DEPTH(change_depth_1_to_2, u8, u16)
CHANGE_DEPTH(change_depth_2_to_1, u16, u8)
CHANGE_DEPTH(change_depth_2_to_2, u16, u16)
