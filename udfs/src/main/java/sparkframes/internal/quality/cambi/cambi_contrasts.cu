// Each flat pixel's contrast with the levels near its own, and the sum of the largest contrasts.
// Contrasts are integers in units of 2^-17, so no sum depends on its order.
#include "cambi.cuh"

constexpr int STRIP_COLUMNS = 128;
constexpr int STRIP_ROWS = 32;
constexpr int WORDS_PER_LEVEL = STRIP_COLUMNS / 4;
constexpr int LEVELS_PER_PASS = 160;
constexpr float FIXED_ONE = 131072.0f;

struct Step {
  int weight, lowest_level, highest_level;
};

struct Steps {
  int count, lowest_level, highest_level;
  Step at[32];
};

// Of one scale of one frame.
struct Total {
  u64 sum, nonzero_count;
};

// A window's columns among the bytes of one level's counts.
struct Span {
  int first_word, last_word;
  u32 first_ones, last_ones;
};

constexpr u32 ONES = 0x01010101u;

DEVICE Span span_around(int column, int reach) {
  int first = column - reach;
  int last = column + reach;
  Span span = {first >> 2, last >> 2, ONES << 8 * (first & 3), ONES >> 8 * (3 - (last & 3))};
  if (span.first_word == span.last_word) {
    span.first_ones &= span.last_ones;
    span.last_ones = 0;
  }
  return span;
}

// How many pixels the window has at each of N levels, which are `offsets` away from that of `own`.
template <int N>
DEVICE void count_window(const u32* own, const int* offsets, Span span, u32* counts) {
#pragma unroll
  for (int level = 0; level < N; level++) {
    const u32* words = own + offsets[level] * WORDS_PER_LEVEL;
    counts[level] = __dp4a(words[span.first_word], span.first_ones,
                           __dp4a(words[span.last_word], span.last_ones, 0u));
  }
#pragma unroll 1
  for (int word = span.first_word + 1; word < span.last_word; word++) {
#pragma unroll
    for (int level = 0; level < N; level++) {
      counts[level] = __dp4a(own[offsets[level] * WORDS_PER_LEVEL + word], ONES, counts[level]);
    }
  }
}

DEVICE float weigh(Step step, int level, u32 same, u32 other) {
  if (other == 0 || level < step.lowest_level || level > step.highest_level) return 0;
  return (float)(step.weight * same * other) * (1.0f / (float)(same + other));
}

DEVICE u32 contrast_at(const u32* own, int level, Span span, const Steps& steps) {
  float largest = 0;
  if (steps.count == 4) {
    // The usual case, with all its loads in flight at once.
    const int offsets[9] = {0, 1, -1, 2, -2, 3, -3, 4, -4};
    u32 counts[9];
    count_window<9>(own, offsets, span, counts);
#pragma unroll
    for (int size = 1; size <= 4; size++) {
      u32 other = max(counts[2 * size - 1], counts[2 * size]);
      largest = fmaxf(largest, weigh(steps.at[size - 1], level, counts[0], other));
    }
  } else {
    for (int size = 1; size <= steps.count; size++) {
      const int offsets[3] = {0, size, -size};
      u32 counts[3];
      count_window<3>(own, offsets, span, counts);
      u32 other = max(counts[1], counts[2]);
      largest = fmaxf(largest, weigh(steps.at[size - 1], level, counts[0], other));
    }
  }
  return (u32)(largest * FIXED_ONE + 0.5f);
}

// A block moves down a strip, a thread for each column. Shared memory holds how many pixels of each
// level a column has among the window's rows, so a window's count is a short sum of bytes. It has
// room for some of the levels only, so the block makes a pass for each range that the strip uses.
KERNEL find_contrasts(const u16* levels, BY_VALUE Scales scales, BY_VALUE Steps steps, int reach,
                      u32* contrasts, Total* totals) {
  __shared__ u32 words[LEVELS_PER_PASS * WORDS_PER_LEVEL];
  __shared__ int lowest_waiting;
  int index = SCALES - 1;
  while ((int)blockIdx.x < scales.at[index].first_strip) index--;
  Scale scale = scales.at[index];
  int centres = STRIP_COLUMNS - 2 * reach;
  int strips_across = (scale.width + centres - 1) / centres;
  int strip = blockIdx.x - scale.first_strip;
  int column = threadIdx.x;
  int x = strip % strips_across * centres - reach + column;
  int top = strip / strips_across * STRIP_ROWS;
  int bottom = min(top + STRIP_ROWS, scale.height);
  bool is_inside = x >= 0 && x < scale.width;
  bool is_centre = is_inside && column >= reach && column < reach + centres;
  u64 origin = (u64)blockIdx.y * scales.pixels + scale.first_pixel;
  Span span = span_around(column, reach);
  u8* column_counts = (u8*)words + column;
  auto pixel_at = [&](int y) -> int {
    bool exists = is_inside && y >= 0 && y < scale.height;
    return exists ? levels[origin + (y * scale.width + x)] : NOT_FLAT;
  };

  u64 sum = 0;
  u32 nonzero_count = 0;
  for (int next_level = steps.lowest_level; next_level <= steps.highest_level;) {
    if (column == 0) lowest_waiting = NOT_FLAT;
    __syncthreads();
    int lowest = NOT_FLAT;
#pragma unroll 8
    for (int y = top; y < bottom; y++) {
      int pixel = pixel_at(y);
      if (pixel >= next_level) lowest = min(lowest, pixel);
    }
    if (is_centre && lowest < NOT_FLAT) atomicMin(&lowest_waiting, lowest);
    __syncthreads();
    lowest = lowest_waiting;
    if (lowest > steps.highest_level) break;
    int first_counted = lowest - steps.count;
    next_level = min(first_counted + LEVELS_PER_PASS - steps.count, steps.highest_level + 1);
    auto tally = [&](int pixel, int amount) {
      u32 place = pixel - first_counted;
      if (place < LEVELS_PER_PASS) column_counts[place * STRIP_COLUMNS] += amount;
    };

    for (int word = column; word < LEVELS_PER_PASS * WORDS_PER_LEVEL; word += STRIP_COLUMNS) {
      words[word] = 0;
    }
    __syncthreads();
#pragma unroll 8
    for (int y = top - reach; y <= top + reach; y++) tally(pixel_at(y), 1);
    int pixel = pixel_at(top);
    for (int y = top; y < bottom; y++) {
      int leaving = pixel_at(y - reach);
      int entering = pixel_at(y + reach + 1);
      int below = pixel_at(y + 1);
      __syncthreads();
      if (is_centre && pixel >= lowest && pixel < next_level) {
        const u32* own = words + (pixel - first_counted) * WORDS_PER_LEVEL;
        u32 contrast = contrast_at(own, pixel, span, steps);
        if (contrast != 0) {
          contrasts[origin + (y * scale.width + x)] = contrast;
          sum += contrast;
          nonzero_count++;
        }
      }
      __syncthreads();
      if (leaving != entering) {
        tally(leaving, -1);
        tally(entering, 1);
      }
      pixel = below;
    }
  }

  sum = warp_sum(sum);
  nonzero_count = warp_sum(nonzero_count);
  if (column % 32 == 0 && nonzero_count != 0) {
    Total* total = totals + blockIdx.y * SCALES + index;
    atomicAdd(&total->sum, sum);
    atomicAdd(&total->nonzero_count, (u64)nonzero_count);
  }
}

constexpr int POOL_THREADS = 1024;
constexpr int DIGIT_BITS = 11;
constexpr int DIGITS = 1 << DIGIT_BITS;
constexpr int DIGITS_PER_GROUP = DIGITS / 32;
constexpr int LOADS = 8;

// Where more contrasts are nonzero than are pooled, replaces a scale's sum by that of the largest.
// One block finds the smallest pooled contrast, a digit at a time from the top.
KERNEL __launch_bounds__(POOL_THREADS)
    sum_largest(const u32* contrasts, BY_VALUE Scales scales, Total* totals) {
  __shared__ u32 histogram[DIGITS];
  __shared__ u32 groups[32];
  __shared__ u32 prefix, wanted;
  Scale scale = scales.at[blockIdx.y];
  Total* total = totals + blockIdx.x * SCALES + blockIdx.y;
  if (total->nonzero_count <= (u64)scale.pooled_pixels) return;
  const u32* values = contrasts + (u64)blockIdx.x * scales.pixels + scale.first_pixel;
  int count = scale.width * scale.height;
  int thread = threadIdx.x;
  if (thread == 0) {
    prefix = 0;
    wanted = scale.pooled_pixels;
    total->sum = 0;
  }

  u64 sum = 0;
  for (int shift = 2 * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
    for (int digit = thread; digit < DIGITS; digit += POOL_THREADS) histogram[digit] = 0;
    __syncthreads();
    u32 known = prefix;
    for (int first = thread; first < count; first += LOADS * POOL_THREADS) {
      u32 loaded[LOADS];
#pragma unroll
      for (int load = 0; load < LOADS; load++) {
        int at = first + load * POOL_THREADS;
        loaded[load] = at < count ? values[at] : 0;
      }
#pragma unroll
      for (int load = 0; load < LOADS; load++) {
        u32 leading = loaded[load] >> shift;
        if (loaded[load] != 0 && leading >> DIGIT_BITS == known) {
          atomicAdd(&histogram[leading % DIGITS], 1u);
        }
        if (shift == 0 && leading >> DIGIT_BITS > known) sum += leading;
      }
    }
    __syncthreads();
    if (thread < 32) {
      u32 group = 0;
      for (int digit = 0; digit < DIGITS_PER_GROUP; digit++) {
        group += histogram[thread * DIGITS_PER_GROUP + (digit + thread) % DIGITS_PER_GROUP];
      }
      groups[thread] = group;
    }
    __syncthreads();
    if (thread == 0) {
      u32 missing = wanted;
      int group = 31;
      for (; groups[group] < missing; group--) missing -= groups[group];
      int digit = (group + 1) * DIGITS_PER_GROUP - 1;
      for (; histogram[digit] < missing; digit--) missing -= histogram[digit];
      prefix = known << DIGIT_BITS | digit;
      wanted = missing;
    }
    __syncthreads();
  }

  // The last histogram counts whole values: those above the smallest pooled one all belong.
  for (u32 digit = thread; digit < DIGITS; digit += POOL_THREADS) {
    u32 value = prefix / DIGITS * DIGITS + digit;
    if (value >= prefix) sum += (u64)value * (value == prefix ? wanted : histogram[digit]);
  }
  sum = warp_sum(sum);
  if (thread % 32 == 0) atomicAdd(&total->sum, sum);
}
