// Measures black bars. A block of 32 x 32 threads walks in from one side (left, right, top, bottom)
// of one frame, 32 lines at a time, and stops at the picture, so most of the frame is never read.
#include "frames.cuh"

constexpr int LINES = 32;

// A line is black while its samples add up to no more than the limit.
struct Search {
  int width;
  int height;
  int row_limit;
  int column_limit;
};

template <typename Sample>
DEVICE void measure_bar(const Sample* luma, const Search& search, int* bars) {
  __shared__ int sums[LINES];
  bool is_column = blockIdx.x < 2;
  bool from_end = blockIdx.x % 2 == 1;
  int lines = is_column ? search.width : search.height;
  int length = is_column ? search.height : search.width;
  int limit = is_column ? search.column_limit : search.row_limit;
  int stride = is_column ? search.width : 1;
  // Either way, the threads of a warp read neighbouring samples.
  int slot = is_column ? threadIdx.x : threadIdx.y;
  int start = is_column ? threadIdx.y : threadIdx.x;

  int bar = 0;
  for (int first = 0; bar == first && first < lines; first += LINES) {
    if (threadIdx.y == 0) sums[threadIdx.x] = 0;
    __syncthreads();
    if (first + slot < lines) {
      int line = from_end ? lines - 1 - first - slot : first + slot;
      const Sample* samples = luma + (is_column ? line : line * search.width);
      int sum = 0;
#pragma unroll 8
      for (int i = start; i < length; i += LINES) sum += samples[i * stride];
      atomicAdd(&sums[slot], sum);
    }
    __syncthreads();
    while (bar < min(lines, first + LINES) && sums[bar - first] <= limit) bar++;
    __syncthreads();
  }
  if (threadIdx.x == 0 && threadIdx.y == 0) bars[blockIdx.y * 4 + blockIdx.x] = bar;
}

KERNEL __launch_bounds__(LINES * LINES)
    bars_u8(BY_VALUE Addresses frames, BY_VALUE Search search, int* bars) {
  measure_bar(frames.at[blockIdx.y], search, bars);
}

KERNEL __launch_bounds__(LINES * LINES)
    bars_u16(BY_VALUE Addresses frames, BY_VALUE Search search, int* bars) {
  measure_bar((const u16*)frames.at[blockIdx.y], search, bars);
}
