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

struct Size {
  int width;
  int height;
};

// As moments_u8, of the four-neighbour Laplacian with mirrored edges. A block takes whole rows.
KERNEL laplacian_moments_u8(BY_VALUE Addresses frames, BY_VALUE Size size, i64* results) {
  const u8* gray = frames.at[blockIdx.y];
  i64 sum = 0;
  i64 squares = 0;
  int last_x = size.width - 1;
  int last_y = size.height - 1;
  for (int y = blockIdx.x; y <= last_y; y += gridDim.x) {
    const u8* row = gray + y * size.width;
    const u8* above = gray + (y > 0 ? y - 1 : min(1, last_y)) * size.width;
    const u8* below = gray + (y < last_y ? y + 1 : max(0, y - 1)) * size.width;
#pragma unroll 4
    for (int x = threadIdx.x; x <= last_x; x += THREADS) {
      int left = row[x > 0 ? x - 1 : min(1, last_x)];
      int right = row[x < last_x ? x + 1 : max(0, x - 1)];
      int laplacian = left + right + above[x] + below[x] - 4 * row[x];
      sum += laplacian;
      squares += laplacian * laplacian;
    }
  }
  results += blockIdx.y * (2 * gridDim.x + 1);
  if (blockIdx.x == 0 && threadIdx.x == 0) results[0] = 0;
  write_totals(sum, squares, results + 1);
}

struct Bins {
  int count;
  int shared_count;  // `count` where a block counts in shared memory first, else 0
  int bit_depth;
};

constexpr int NO_BIN = -1;

template <typename Sample>
DEVICE int bin_of(Sample sample, const Bins& bins) {
  return min(bins.count - 1, (int)((u32)sample * bins.count >> bins.bit_depth));
}

DEVICE int bin_of(float sample, const Bins& bins) {
  if (sample != sample) return NO_BIN;
  return sample <= 0 ? 0 : sample >= 1 ? bins.count - 1 : (int)((double)sample * bins.count);
}

// Neighbours often share a bin, so a thread counts each run and adds it once.
template <typename Sample>
DEVICE void histogram(const Addresses& frames, const Channel& channel, const Bins& bins,
                      u32* counts) {
  DYNAMIC_SHARED(u32, shared);
  counts += blockIdx.y * bins.count;
  for (int bin = threadIdx.x; bin < bins.shared_count; bin += THREADS) shared[bin] = 0;
  __syncthreads();
  int run_bin = NO_BIN;
  u32 run_length = 0;
  auto end_run = [&]() {
    if (run_bin == NO_BIN) return;
    if (bins.shared_count > 0) {
      atomicAdd(shared + run_bin, run_length);
    } else {
      atomicAdd(counts + run_bin, run_length);
    }
  };
  for_each_sample((const Sample*)frames.at[blockIdx.y] + channel.offset, channel, [&](Sample sample) {
    int bin = bin_of(sample, bins);
    if (bin != run_bin) {
      end_run();
      run_bin = bin;
      run_length = 0;
    }
    run_length++;
  });
  end_run();
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins.shared_count; bin += THREADS) {
    if (shared[bin] > 0) atomicAdd(counts + bin, shared[bin]);
  }
}

#define HISTOGRAM(name, Sample)                                                        \
  KERNEL name(BY_VALUE Addresses frames, BY_VALUE Channel channel, BY_VALUE Bins bins, \
              u32* counts) {                                                           \
    histogram<Sample>(frames, channel, bins, counts);                                  \
  }

HISTOGRAM(histogram_u8, u8)
HISTOGRAM(histogram_u16, u16)
HISTOGRAM(histogram_f32, float)
