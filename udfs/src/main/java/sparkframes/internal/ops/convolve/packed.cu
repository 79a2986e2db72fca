// Tiled convolutions of 8-bit frames that multiply two samples in one instruction (dp2a).
//
// A word of the tile holds four vertical neighbours, so the pairs do not depend on how channels
// interleave. An odd output row starts in the middle of a pair, so it has its own copy of the
// weights, moved down by one tap. Samples are stored less 128, as dp2a takes them signed.
#include "window.cuh"

constexpr int TILE_WIDTH = 128;
constexpr int TILE_HEIGHT = 32;
constexpr int THREAD_ROWS = 16;

struct Tile {
  const i32* words;  // at the leftmost tap of the tile's first sample
  int pitch;
};

DEVICE int pair_count(const Window& window) { return window.height / 2 + 1; }

DEVICE int tile_word_rows(const Window& window) { return TILE_HEIGHT / 4 + pair_count(window) / 2; }

DEVICE void read_near_edges(u32 (&rows)[4], const u8* source, const Plane& plane, int step,
                            int border, int x, int y) {
  int columns[4];
#pragma unroll
  for (int i = 0; i < 4; i++) columns[i] = inside_row(x + i, plane.length, step, border);
#pragma unroll
  for (int j = 0; j < 4; j++) {
    int row = inside(y + j, plane.height, border);
    rows[j] = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (row != OUTSIDE && columns[i] != OUTSIDE) {
        rows[j] |= (u32)source[row * plane.length + columns[i]] << 8 * i;
      }
    }
  }
}

// Each thread reads blocks of 4 x 4 samples and transposes them.
DEVICE Tile load_tile(i32* shared, const u8* source, const Plane& plane, int step,
                      const Window& window, int left, int top) {
  int margin = window.width / 2 * step;
  int lead = -margin & 3;
  u32 blocks_across = (TILE_WIDTH + lead + (window.width - 1) * step + 3) / 4;
  u32 blocks = blocks_across * tile_word_rows(window);
  bool aligned = (((u64)source | plane.length) & 3) == 0;
  for (u32 block = threadIdx.x; block < blocks; block += TILE_WIDTH) {
    int x = left - margin - lead + block % blocks_across * 4;
    int y = top - window.height / 2 + block / blocks_across * 4;
    u32 rows[4];
    if (x < 0 || x + 4 > plane.length || y < 0 || y + 4 > plane.height) {
      read_near_edges(rows, source, plane, step, window.border, x, y);
    } else if (aligned) {
#pragma unroll
      for (int j = 0; j < 4; j++) rows[j] = __ldg((const u32*)(source + ((y + j) * plane.length + x)));
    } else {
#pragma unroll
      for (int j = 0; j < 4; j++) {
        const u8* at = source + ((y + j) * plane.length + x);
        rows[j] = at[0] | at[1] << 8 | at[2] << 16 | (u32)at[3] << 24;
      }
    }
    u32 upper_left = __byte_perm(rows[0], rows[1], 0x5140);
    u32 upper_right = __byte_perm(rows[0], rows[1], 0x7362);
    u32 lower_left = __byte_perm(rows[2], rows[3], 0x5140);
    u32 lower_right = __byte_perm(rows[2], rows[3], 0x7362);
    ((uint4*)shared)[block] = make_uint4(__byte_perm(upper_left, lower_left, 0x5410) ^ 0x80808080u,
                                         __byte_perm(upper_left, lower_left, 0x7632) ^ 0x80808080u,
                                         __byte_perm(upper_right, lower_right, 0x5410) ^ 0x80808080u,
                                         __byte_perm(upper_right, lower_right, 0x7632) ^ 0x80808080u);
  }
  __syncthreads();
  return Tile{shared + lead, (int)blocks_across * 4};
}

// Adds PAIRS pairs of vertical taps, in each of `columns` columns of the kernel.
template <int PAIRS>
DEVICE void add_pairs(i32 (&sums)[THREAD_ROWS], const i32* words, int pitch, const TapPair* taps,
                      int pairs, int columns, int step) {
  constexpr int WORDS = THREAD_ROWS / 4 + PAIRS / 2;
#pragma unroll 1
  for (int column = 0; column < columns; column++, words += step, taps += pairs) {
    i32 samples[WORDS];
#pragma unroll
    for (int word = 0; word < WORDS; word++) samples[word] = words[word * pitch];
#pragma unroll
    for (int pair = 0; pair < PAIRS; pair++) {
      TapPair tap = taps[pair];
#pragma unroll
      for (int row = 0; row < THREAD_ROWS; row++) {
        int half_word = row / 2 + pair;
        i32 weight = row % 2 == 0 ? tap.for_even_rows : tap.for_odd_rows;
        sums[row] = half_word % 2 == 0 ? __dp2a_lo(weight, samples[half_word / 2], sums[row])
                                       : __dp2a_hi(weight, samples[half_word / 2], sums[row]);
      }
    }
  }
}

DEVICE void add_columns(i32 (&sums)[THREAD_ROWS], const i32* words, int pitch, const TapPair* taps,
                        int pairs, int columns, int step) {
  int remaining = pairs;
  for (; remaining >= 4; remaining -= 4, words += 2 * pitch, taps += 4) {
    add_pairs<4>(sums, words, pitch, taps, pairs, columns, step);
  }
  switch (remaining) {
    case 3: add_pairs<3>(sums, words, pitch, taps, pairs, columns, step); break;
    case 2: add_pairs<2>(sums, words, pitch, taps, pairs, columns, step); break;
    case 1: add_pairs<1>(sums, words, pitch, taps, pairs, columns, step); break;
  }
}

template <typename Sum>
DEVICE void store_rows(const Sum (&sums)[THREAD_ROWS], u8* target, const Plane& plane, int x, int y,
                       int shift) {
  if (x >= plane.length) return;
  target += plane.offset + y * plane.length + x;
  if (y + THREAD_ROWS <= plane.height) {
#pragma unroll
    for (int row = 0; row < THREAD_ROWS; row++, target += (u32)plane.length) {
      *target = finish(sums[row], shift, 255);
    }
    return;
  }
#pragma unroll
  for (int row = 0; row < THREAD_ROWS; row++) {
    if (y + row < plane.height) target[row * plane.length] = finish(sums[row], shift, 255);
  }
}

// Weights: what the missing 128 adds to a sum, as an i64; then the pairs, column after column.
DEVICE void packed_whole(CONVOLUTION_REFERENCES) {
  DYNAMIC_SHARED(i32, shared);
  const Plane plane = plane_of_block(layout);
  int left = blockIdx.x * TILE_WIDTH;
  int top = (blockIdx.y - plane.first_block) * TILE_HEIGHT;
  if (left >= plane.length) return;
  i32 start = *(const i32*)weights + half_unit<i32>(window);
  Tile tile = load_tile(shared, sources.at[blockIdx.z] + plane.offset, plane, layout.step, window,
                        left, top);
#pragma unroll 1
  for (int y = 0; y < TILE_HEIGHT && top + y < plane.height; y += THREAD_ROWS) {
    i32 sums[THREAD_ROWS];
#pragma unroll
    for (int row = 0; row < THREAD_ROWS; row++) sums[row] = start;
    add_columns(sums, tile.words + y / 4 * tile.pitch + threadIdx.x, tile.pitch,
                (const TapPair*)weights + 1, pair_count(window), window.width, layout.step);
    store_rows(sums, targets.at[blockIdx.z], plane, left + threadIdx.x, top + y, window.shift);
  }
}

// Both passes in one launch, with the vertical sums in shared memory after the tile.
// Weights: as for packed_whole() with the column alone; then the row, in 32 bits.
template <typename Sum>
DEVICE void packed_separable(CONVOLUTION_REFERENCES) {
  DYNAMIC_SHARED(i32, shared);
  const Plane plane = plane_of_block(layout);
  int left = blockIdx.x * TILE_WIDTH;
  int top = (blockIdx.y - plane.first_block) * TILE_HEIGHT;
  if (left >= plane.length) return;
  i32 start = *(const i32*)weights;
  const TapPair* column_taps = (const TapPair*)weights + 1;
  const i32* row_taps = (const i32*)(column_taps + pair_count(window));
  Tile tile = load_tile(shared, sources.at[blockIdx.z] + plane.offset, plane, layout.step, window,
                        left, top);
  int4* partial = (int4*)(shared + tile.pitch * tile_word_rows(window));
  int span = TILE_WIDTH + (window.width - 1) * layout.step;
#pragma unroll 1
  for (int y = 0; y < TILE_HEIGHT && top + y < plane.height; y += THREAD_ROWS) {
    if (y > 0) __syncthreads();
    for (int x = threadIdx.x; x < span; x += TILE_WIDTH) {
      i32 sums[THREAD_ROWS];
#pragma unroll
      for (int row = 0; row < THREAD_ROWS; row++) sums[row] = start;
      add_columns(sums, tile.words + y / 4 * tile.pitch + x, tile.pitch, column_taps,
                  pair_count(window), 1, 0);
#pragma unroll
      for (int row = 0; row < THREAD_ROWS; row += 4) {
        partial[row / 4 * span + x] = make_int4(sums[row], sums[row + 1], sums[row + 2], sums[row + 3]);
      }
    }
    __syncthreads();

    Sum sums[THREAD_ROWS];
#pragma unroll
    for (int row = 0; row < THREAD_ROWS; row++) sums[row] = half_unit<Sum>(window);
#pragma unroll 1
    for (int i = 0; i < window.width; i++) {
      Sum weight = row_taps[i];
#pragma unroll
      for (int row = 0; row < THREAD_ROWS; row += 4) {
        int4 four = partial[row / 4 * span + threadIdx.x + i * layout.step];
        sums[row] = multiply_add(weight, (Sum)four.x, sums[row]);
        sums[row + 1] = multiply_add(weight, (Sum)four.y, sums[row + 1]);
        sums[row + 2] = multiply_add(weight, (Sum)four.z, sums[row + 2]);
        sums[row + 3] = multiply_add(weight, (Sum)four.w, sums[row + 3]);
      }
    }
    store_rows(sums, targets.at[blockIdx.z], plane, left + threadIdx.x, top + y, window.shift);
  }
}

KERNEL __launch_bounds__(TILE_WIDTH) packed_u8_i32(CONVOLUTION_PARAMETERS) {
  packed_whole(CONVOLUTION_ARGUMENTS);
}

KERNEL __launch_bounds__(TILE_WIDTH) packed_separable_u8_i32(CONVOLUTION_PARAMETERS) {
  packed_separable<i32>(CONVOLUTION_ARGUMENTS);
}

KERNEL __launch_bounds__(TILE_WIDTH) packed_separable_u8_i64(CONVOLUTION_PARAMETERS) {
  packed_separable<i64>(CONVOLUTION_ARGUMENTS);
}
