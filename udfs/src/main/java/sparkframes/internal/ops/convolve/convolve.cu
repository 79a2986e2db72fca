// The direct, tiled and two-pass convolutions, for every type of sample and of sum.
#include "window.cuh"

// One thread for each sample, straight from global memory. Weights: column after column.
template <typename Sample, typename Sum>
DEVICE void direct(CONVOLUTION_REFERENCES) {
  const Plane& plane = plane_of_block(layout);
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = (blockIdx.y - plane.first_block) * blockDim.y + threadIdx.y;
  if (x >= plane.length || y >= plane.height) return;
  const Sample* source = (const Sample*)sources.at[blockIdx.z] + plane.offset;
  Sum sum = half_unit<Sum>(window);
  for (int i = 0; i < window.width; i++) {
    int column = inside_row(x + (i - window.width / 2) * layout.step, plane.length, layout.step,
                            window.border);
    if (column == OUTSIDE) continue;
    const Sum* taps = (const Sum*)weights + i * window.height;
    for (int j = 0; j < window.height; j++) {
      int row = inside(y + j - window.height / 2, plane.height, window.border);
      if (row != OUTSIDE) sum = multiply_add(taps[j], (Sum)source[row * plane.length + column], sum);
    }
  }
  ((Sample*)targets.at[blockIdx.z])[plane.offset + y * plane.length + x] =
      finish(sum, window.shift, layout.max_sample);
}

constexpr int TILE_WIDTH = 64;
constexpr int TILE_HEIGHT = 32;
constexpr int THREAD_ROWS = 8;

// Adds TAPS vertical taps to a thread's rows, reading each sample once.
template <int TAPS, typename Sum, typename Read>
DEVICE void add_taps(Sum (&sums)[THREAD_ROWS], const Sum* taps, int first, Read read) {
  Sum samples[THREAD_ROWS + TAPS - 1];
#pragma unroll
  for (int row = 0; row < THREAD_ROWS + TAPS - 1; row++) samples[row] = read(first + row);
#pragma unroll
  for (int tap = 0; tap < TAPS; tap++) {
    Sum weight = taps[first + tap];
#pragma unroll
    for (int row = 0; row < THREAD_ROWS; row++) {
      sums[row] = multiply_add(weight, samples[row + tap], sums[row]);
    }
  }
}

template <typename Sum, typename Read>
DEVICE void add_column(Sum (&sums)[THREAD_ROWS], const Sum* taps, int count, Read read) {
  int tap = 0;
  for (; tap + 5 <= count; tap += 5) add_taps<5>(sums, taps, tap, read);
  switch (count - tap) {
    case 4: add_taps<4>(sums, taps, tap, read); break;
    case 3: add_taps<3>(sums, taps, tap, read); break;
    case 2: add_taps<2>(sums, taps, tap, read); break;
    case 1: add_taps<1>(sums, taps, tap, read); break;
  }
}

// A tile and its surroundings go to shared memory first. Weights: column after column.
template <typename Sample, typename Sum>
DEVICE void tiled(CONVOLUTION_REFERENCES) {
  DYNAMIC_SHARED(Sample, tile);
  const Plane plane = plane_of_block(layout);
  int left = blockIdx.x * TILE_WIDTH;
  int top = (blockIdx.y - plane.first_block) * TILE_HEIGHT;
  if (left >= plane.length) return;
  const Sample* source = (const Sample*)sources.at[blockIdx.z] + plane.offset;
  int pitch = TILE_WIDTH + (window.width - 1) * layout.step;
  int tile_rows = TILE_HEIGHT + window.height - 1;
  int first_row = top - window.height / 2;
  bool rows_inside = first_row >= 0 && first_row + tile_rows <= plane.height;
  for (int i = threadIdx.x; i < pitch; i += TILE_WIDTH) {
    int column = inside_row(left + i - window.width / 2 * layout.step, plane.length, layout.step,
                            window.border);
    if (rows_inside && column != OUTSIDE) {
      const Sample* first = source + first_row * plane.length + column;
#pragma unroll 4
      for (int j = threadIdx.y; j < tile_rows; j += TILE_HEIGHT / THREAD_ROWS) {
        tile[j * pitch + i] = __ldg(first + j * plane.length);
      }
      continue;
    }
    for (int j = threadIdx.y; j < tile_rows; j += TILE_HEIGHT / THREAD_ROWS) {
      int row = inside(first_row + j, plane.height, window.border);
      tile[j * pitch + i] =
          row == OUTSIDE || column == OUTSIDE ? (Sample)0 : source[row * plane.length + column];
    }
  }
  __syncthreads();

  int x = left + threadIdx.x;
  int y = top + threadIdx.y * THREAD_ROWS;
  if (x >= plane.length || y >= plane.height) return;
  Sum sums[THREAD_ROWS];
#pragma unroll
  for (int row = 0; row < THREAD_ROWS; row++) sums[row] = half_unit<Sum>(window);
  for (int i = 0; i < window.width; i++) {
    const Sample* column = tile + threadIdx.y * THREAD_ROWS * pitch + threadIdx.x + i * layout.step;
    add_column(sums, (const Sum*)weights + i * window.height, window.height,
               [=](int row) { return (Sum)column[row * pitch]; });
  }
  Sample* target = (Sample*)targets.at[blockIdx.z] + plane.offset + y * plane.length + x;
#pragma unroll
  for (int row = 0; row < THREAD_ROWS; row++) {
    if (y + row < plane.height) {
      target[row * plane.length] = finish(sums[row], window.shift, layout.max_sample);
    }
  }
}

// The first of two passes writes unrounded vertical sums. Weights: the column, then the row.
template <typename Sample, typename Sum>
DEVICE void vertical(CONVOLUTION_REFERENCES, Sum* partial) {
  const Plane plane = plane_of_block(layout);
  int x = blockIdx.x * TILE_WIDTH + threadIdx.x;
  int y = (blockIdx.y - plane.first_block) * TILE_HEIGHT + threadIdx.y * THREAD_ROWS;
  if (x >= plane.length || y >= plane.height) return;
  const Sample* column = (const Sample*)sources.at[blockIdx.z] + plane.offset + x;
  int first_row = y - window.height / 2;
  int border = window.border;
  Sum sums[THREAD_ROWS] = {};
  if (first_row >= 0 && first_row + THREAD_ROWS + window.height - 1 <= plane.height) {
    add_column(sums, (const Sum*)weights, window.height,
               [=](int j) { return (Sum)column[(first_row + j) * plane.length]; });
  } else {
    add_column(sums, (const Sum*)weights, window.height, [=](int j) {
      int row = inside(first_row + j, plane.height, border);
      return row == OUTSIDE ? (Sum)0 : (Sum)column[row * plane.length];
    });
  }
  partial += (i64)blockIdx.z * layout.frame_samples + plane.offset + y * plane.length + x;
#pragma unroll
  for (int row = 0; row < THREAD_ROWS; row++) {
    if (y + row < plane.height) partial[row * plane.length] = sums[row];
  }
}

template <typename Sample, typename Sum>
DEVICE void horizontal(CONVOLUTION_REFERENCES, const Sum* __restrict__ partial) {
  const Plane plane = plane_of_block(layout);
  int x = blockIdx.x * TILE_WIDTH + threadIdx.x;
  int y = (blockIdx.y - plane.first_block) * TILE_HEIGHT + threadIdx.y * THREAD_ROWS;
  if (x >= plane.length || y >= plane.height) return;
  partial += (i64)blockIdx.z * layout.frame_samples + plane.offset + y * plane.length;
  int last_row = plane.height - 1 - y;
  Sum sums[THREAD_ROWS];
#pragma unroll
  for (int row = 0; row < THREAD_ROWS; row++) sums[row] = half_unit<Sum>(window);
  for (int i = 0; i < window.width; i++) {
    int column = inside_row(x + (i - window.width / 2) * layout.step, plane.length, layout.step,
                            window.border);
    if (column == OUTSIDE) continue;
    Sum weight = ((const Sum*)weights)[window.height + i];
#pragma unroll
    for (int row = 0; row < THREAD_ROWS; row++) {
      sums[row] = multiply_add(weight, partial[min(row, last_row) * plane.length + column], sums[row]);
    }
  }
  Sample* target = (Sample*)targets.at[blockIdx.z] + plane.offset + y * plane.length + x;
#pragma unroll
  for (int row = 0; row < THREAD_ROWS; row++) {
    if (row <= last_row) target[row * plane.length] = finish(sums[row], window.shift, layout.max_sample);
  }
}

#define CONVOLUTIONS(suffix, Sample, Sum)                                                   \
  KERNEL direct_##suffix(CONVOLUTION_PARAMETERS) {                                          \
    direct<Sample, Sum>(CONVOLUTION_ARGUMENTS);                                             \
  }                                                                                         \
  KERNEL tiled_##suffix(CONVOLUTION_PARAMETERS) { tiled<Sample, Sum>(CONVOLUTION_ARGUMENTS); } \
  KERNEL vertical_##suffix(CONVOLUTION_PARAMETERS, Sum* partial) {                          \
    vertical<Sample, Sum>(CONVOLUTION_ARGUMENTS, partial);                                  \
  }                                                                                         \
  KERNEL horizontal_##suffix(CONVOLUTION_PARAMETERS, const Sum* partial) {                  \
    horizontal<Sample, Sum>(CONVOLUTION_ARGUMENTS, partial);                                \
  }

CONVOLUTIONS(u8_i32, u8, i32)
CONVOLUTIONS(u8_i64, u8, i64)
CONVOLUTIONS(u16_i32, u16, i32)
CONVOLUTIONS(u16_i64, u16, i64)
CONVOLUTIONS(f32_f64, float, double)
