// Sums and histograms over one channel. blockIdx.y is the frame.
#include "frames.cuh"

constexpr int THREADS = 256;

// Every `step`th sample of a frame from `offset`, `count` times.
struct Channel {
  int offset;
  int step;
  int count;
};

// Calls `visit` for this thread's share of the samples, 16 bytes at a time where they adjoin.
template <typename Sample, typename Visit>
DEVICE void for_each_sample(const Sample* samples, const Channel& channel, Visit visit) {
  constexpr int GROUP = 16 / sizeof(Sample);
  struct __align__(16) Group {
    Sample samples[GROUP];
  };
  int thread = blockIdx.x * THREADS + threadIdx.x;
  int threads = gridDim.x * THREADS;
  int groups = channel.step == 1 && (u64)samples % 16 == 0 ? channel.count / GROUP : 0;
  for (int i = thread; i < groups; i += threads) {
    Group group = ((const Group*)samples)[i];
#pragma unroll
    for (int j = 0; j < GROUP; j++) visit(group.samples[j]);
  }
#pragma unroll 4
  for (int i = groups * GROUP + thread; i < channel.count; i += threads) {
    visit(samples[i * channel.step]);
  }
}

// Writes the block's two totals. They are added in a fixed order, and blocks are added on the host.
template <typename Sum>
DEVICE void write_totals(Sum first, Sum second, Sum* totals) {
  __shared__ Sum warps[THREADS / 32][2];
  first = warp_sum(first);
  second = warp_sum(second);
  if (threadIdx.x % 32 == 0) {
    warps[threadIdx.x / 32][0] = first;
    warps[threadIdx.x / 32][1] = second;
  }
  __syncthreads();
  if (threadIdx.x < 2) {
    Sum total = 0;
    for (int warp = 0; warp < THREADS / 32; warp++) total += warps[warp][threadIdx.x];
    totals[2 * blockIdx.x + threadIdx.x] = total;
  }
}

// For each frame: the origin that samples are measured from, then each block's sum and squares.
template <typename Sample, typename Distance, typename Sum>
DEVICE void moments(const Sample* samples, const Channel& channel, Distance origin, Sum* results) {
  Sum sum = 0;
  Sum squares = 0;
  for_each_sample(samples, channel, [&](Sample sample) {
    Distance distance = sample - origin;
    sum += distance;
    squares += distance * distance;
  });
  results += blockIdx.y * (2 * gridDim.x + 1);
  if (blockIdx.x == 0 && threadIdx.x == 0) results[0] = origin;
  write_totals(sum, squares, results + 1);
}

KERNEL moments_u8(BY_VALUE Addresses frames, BY_VALUE Channel channel, u64* results) {
  moments(frames.at[blockIdx.y] + channel.offset, channel, 0u, results);
}

KERNEL moments_u16(BY_VALUE Addresses frames, BY_VALUE Channel channel, u64* results) {
  moments((const u16*)frames.at[blockIdx.y] + channel.offset, channel, 0u, results);
}

KERNEL moments_f32(BY_VALUE Addresses frames, BY_VALUE Channel channel, double* results) {
  const float* samples = (const float*)frames.at[blockIdx.y] + channel.offset;
  bool is_finite = samples[0] - samples[0] == 0;
  moments(samples, channel, is_finite ? (double)samples[0] : 0.0, results);
}
