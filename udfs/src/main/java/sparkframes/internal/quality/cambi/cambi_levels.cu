// The pictures that CAMBI searches: 10-bit luma without dither, masked and mode-filtered.
#include "cambi.cuh"

constexpr int MASK_REACH = 3;
constexpr int MASK_SIDE = 2 * MASK_REACH + 1;

// A block reads SPAN x SPAN samples. Dither and slopes each take one more to the right and below.
constexpr int SPAN = 64;
constexpr int TILE = SPAN - 2 * MASK_REACH - 2;
constexpr int THREAD_ROWS = 4;

struct Shape {
  int frame_width, excess_bits, width, height, removes_dither, flat_threshold, halvings;
  int out_width, out_height;
};

DEVICE int clamp_index(int position, int size) { return max(0, min(position, size - 1)); }

// `sources` holds the frame's column for each column, and then its row for each row.
template <typename Sample>
DEVICE void find_flat_areas(const Sample* luma, const int* sources, Shape shape, u16* pictures) {
  __shared__ u16 samples[SPAN][SPAN];
  __shared__ u16 levels[SPAN][SPAN];
  __shared__ u32 slopeless[SPAN][2];
  int left = (int)blockIdx.x * TILE - MASK_REACH;
  int top = (int)blockIdx.y * TILE - MASK_REACH;
  int x = threadIdx.x;
  int right = min(x + 1, SPAN - 1);

  // Repeating the last row and column gives the borders their own averages, and no slope.
  int column = sources[clamp_index(left + x, shape.width)];
#pragma unroll 8
  for (int y = threadIdx.y; y < SPAN; y += THREAD_ROWS) {
    int row = sources[shape.width + clamp_index(top + y, shape.height)];
    int sample = luma[row * shape.frame_width + column];
    int level = ((sample << 2) + (1 << shape.excess_bits) / 2) >> shape.excess_bits;
    samples[y][x] = min(level, NOT_FLAT - 1);
  }
  __syncthreads();

  for (int y = threadIdx.y; y < SPAN - 1; y += THREAD_ROWS) {
    int square = samples[y][x] + samples[y][right] + samples[y + 1][x] + samples[y + 1][right];
    levels[y][x] = shape.removes_dither ? square >> 2 : samples[y][x];
  }
  __syncthreads();

  for (int first = 0; first < SPAN; first += THREAD_ROWS) {
    int y = min(first + (int)threadIdx.y, SPAN - 3);
    bool is_inside = (u32)(left + x) < (u32)shape.width && (u32)(top + y) < (u32)shape.height;
    int level = levels[y][x];
    u32 bits = __ballot_sync(0xffffffffu,
                             is_inside && level == levels[y][right] && level == levels[y + 1][x]);
    if (x % 32 == 0) slopeless[first + threadIdx.y][x / 32] = bits;
  }
  __syncthreads();

  u16* picture = pictures + (u64)blockIdx.z * shape.out_width * shape.out_height;
  int kept = TILE >> shape.halvings;
  int out_x = blockIdx.x * kept + x;
  if (x >= kept || out_x >= shape.out_width) return;
  int tile_x = x << shape.halvings;
  for (int y = threadIdx.y; y < kept; y += THREAD_ROWS) {
    int out_y = blockIdx.y * kept + y;
    if (out_y >= shape.out_height) return;
    int tile_y = y << shape.halvings;
    u64 square = 0;
#pragma unroll
    for (int line = 0; line < MASK_SIDE; line++) {
      u64 bits = (u64)slopeless[tile_y + line][1] << 32 | slopeless[tile_y + line][0];
      square = square << MASK_SIDE | ((bits >> tile_x) & ((1 << MASK_SIDE) - 1));
    }
    int flag = __popcll(square) > shape.flat_threshold ? 0 : NOT_FLAT;
    picture[out_y * shape.out_width + out_x] =
        levels[tile_y + MASK_REACH][tile_x + MASK_REACH] | flag;
  }
}

KERNEL find_flat_areas_8(BY_VALUE Addresses frames, const int* sources, Shape shape,
                         u16* pictures) {
  find_flat_areas((const u8*)frames.at[blockIdx.z], sources, shape, pictures);
}

KERNEL find_flat_areas_16(BY_VALUE Addresses frames, const int* sources, Shape shape,
                          u16* pictures) {
  find_flat_areas((const u16*)frames.at[blockIdx.z], sources, shape, pictures);
}

// The value that two of three share, else the least.
DEVICE int mode(int first, int second, int third) {
  if (first == second || first == third) return first;
  return second == third ? second : min(first, min(second, third));
}

// Fills one scale with a 3 x 3 mode filter, across and then down, of every other pixel of the scale
// before; the first scale comes from `unfiltered`. The first and last rows stay as they are.
KERNEL filter_modes(const u16* unfiltered, BY_VALUE Scales scales, int index, u16* levels) {
  Scale scale = scales.at[index];
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= scale.width || y >= scale.height) return;
  u16* frame = levels + (u64)blockIdx.z * scales.pixels;
  Scale before = scales.at[max(0, index - 1)];
  const u16* source = index == 0 ? unfiltered + (u64)blockIdx.z * scale.width * scale.height
                                 : frame + before.first_pixel;
  int step = index == 0 ? 1 : 2;
  const u16* centre = source + (y * before.width + x) * step;

  int pixel = *centre;
  if (y > 0 && y < scale.height - 1) {
    int left = x > 0 ? -step : 0;
    int right = x < scale.width - 1 ? step : 0;
    int across[3];
#pragma unroll
    for (int line = 0; line < 3; line++) {
      const u16* at = centre + (line - 1) * before.width * step;
      across[line] = mode(at[left] & ~NOT_FLAT, at[0] & ~NOT_FLAT, at[right] & ~NOT_FLAT);
    }
    pixel = (pixel & NOT_FLAT) | mode(across[0], across[1], across[2]);
  }
  frame[scale.first_pixel + y * scale.width + x] = pixel;
}
