// 3 x 3 and 5 x 5 convolutions in registers. A thread slides down a strip of one vector's width,
// with the rows under the kernel in a ring. The weights are parameters, so they cost no loads.
//
// Every row must be a whole number of strips, at least two, and planes at least SIDE rows tall.
#include "window.cuh"

constexpr int THREAD_ROWS = 30;

template <int COUNT>
struct __align__(4 * COUNT) Words {
  u32 at[COUNT];
};

// A strip of one row, with what the kernel reaches on each side.
template <typename Sample, int WIDTH, int SIDE, int STEP>
struct Strip {
  static constexpr int PER_WORD = 4 / sizeof(Sample);
  static constexpr int REACH = SIDE / 2 * STEP;
  static constexpr int HALO_WORDS = (REACH + PER_WORD - 1) / PER_WORD;
  static constexpr int OWN_WORDS = WIDTH / PER_WORD;
  static constexpr int WORDS = OWN_WORDS + 2 * HALO_WORDS;
  static constexpr int HALO = HALO_WORDS * PER_WORD;

  u32 words[WORDS];

  // The bits of a sample, counted from the strip's own first one.
  __device__ __forceinline__ u32 bits(int sample) const {
    int index = sample + HALO;
    return words[index / PER_WORD] >> index % PER_WORD * (32 / PER_WORD) &
           ~0u >> (32 - 32 / PER_WORD);
  }

  // At an end of the row, the halo on that side is a stand-in until extend() replaces it.
  __device__ __forceinline__ void load(const Sample* column, const Plane& plane, int y, int border,
                                       bool is_first, bool is_last) {
    int last = plane.height - 1;
    int mirrored = last - abs(last - abs(y));
    int row = max(0, border == REFLECT101 ? mirrored : min(y, last));
    const Sample* at = column + row * plane.length;
    auto own = *(const Words<OWN_WORDS>*)at;
    auto left = *(const Words<HALO_WORDS>*)(at - (is_first ? 0 : HALO));
    auto right = *(const Words<HALO_WORDS>*)(at + (is_last ? 0 : WIDTH));
#pragma unroll
    for (int i = 0; i < OWN_WORDS; i++) words[HALO_WORDS + i] = own.at[i];
#pragma unroll
    for (int i = 0; i < HALO_WORDS; i++) {
      words[i] = left.at[i];
      words[HALO_WORDS + OWN_WORDS + i] = right.at[i];
    }
  }

  __device__ __forceinline__ void extend(const Plane& plane, int y, int border, bool is_first,
                                         bool is_last) {
    if (is_first) extend_side<false>(border);
    if (is_last) extend_side<true>(border);
    if (border == CONSTANT && (u32)y >= (u32)plane.height) {
#pragma unroll
      for (int i = 0; i < WORDS; i++) words[i] = 0;
    }
  }

  template <bool RIGHT>
  __device__ __forceinline__ void extend_side(int border) {
    u32 halo[HALO_WORDS] = {};
    if (border == REFLECT101) fill_halo<RIGHT, true>(halo);
    if (border == REPLICATE) fill_halo<RIGHT, false>(halo);
#pragma unroll
    for (int i = 0; i < HALO_WORDS; i++) words[RIGHT ? HALO_WORDS + OWN_WORDS + i : i] = halo[i];
  }

  template <bool RIGHT, bool MIRROR>
  __device__ __forceinline__ void fill_halo(u32 (&halo)[HALO_WORDS]) const {
#pragma unroll
    for (int i = 0; i < REACH; i++) {
      int inward = MIRROR ? (RIGHT ? i / STEP + 1 : SIDE / 2 - i / STEP) : 0;
      int from = (RIGHT ? WIDTH - (inward + 1) * STEP : inward * STEP) + i % STEP;
      int to = RIGHT ? i : HALO - REACH + i;
      halo[to / PER_WORD] |= bits(from) << to % PER_WORD * (32 / PER_WORD);
    }
  }
};

// 8-bit samples: a line of the ring is two rows, paired for dp2a as in packed.cu.
template <int SIDE, int STEP>
struct BytePairs {
  using Sample = u8;
  static constexpr int WIDTH = 8;
  static constexpr int ROWS = 2;
  static constexpr int LINES = SIDE / 2 + 1;
  using Row = Strip<u8, WIDTH, SIDE, STEP>;

  struct Weights {
    i64 offset;
    TapPair pairs[SIDE][LINES];
  };

  struct Line {
    i32 pairs[2 * Row::WORDS];
  };

  DEVICE Line line(const Row (&rows)[ROWS]) {
    Line line;
#pragma unroll
    for (int i = 0; i < Row::WORDS; i++) {
      line.pairs[2 * i] = __byte_perm(rows[0].words[i], rows[1].words[i], 0x5140) ^ 0x80808080u;
      line.pairs[2 * i + 1] = __byte_perm(rows[0].words[i], rows[1].words[i], 0x7362) ^ 0x80808080u;
    }
    return line;
  }

  DEVICE u32 result(const Line (&ring)[LINES], int oldest, const Weights& weights, int x, int row,
                    const Window& window, int) {
    i32 sum = (i32)weights.offset + half_unit<i32>(window);
#pragma unroll
    for (int i = 0; i < SIDE; i++) {
#pragma unroll
      for (int j = 0; j < LINES; j++) {
        int column = Row::HALO - Row::REACH + x + i * STEP;
        i32 samples = ring[(oldest + j) % LINES].pairs[column / 2];
        i32 weight = row == 0 ? weights.pairs[i][j].for_even_rows : weights.pairs[i][j].for_odd_rows;
        sum = column % 2 == 0 ? __dp2a_lo(weight, samples, sum) : __dp2a_hi(weight, samples, sum);
      }
    }
    return finish(sum, window.shift, 255);
  }
};

DEVICE void from_bits(u32 bits, i32& value) { value = bits; }
DEVICE void from_bits(u32 bits, double& value) { value = __uint_as_float(bits); }
DEVICE u32 to_bits(int value) { return value; }
DEVICE u32 to_bits(float value) { return __float_as_uint(value); }

// Wider planar samples: a line of the ring is one row, in the type of the sums.
template <typename SampleType, typename Sum, int SIDE>
struct WideSamples {
  using Sample = SampleType;
  static constexpr int WIDTH = 4;
  static constexpr int ROWS = 1;
  static constexpr int LINES = SIDE;
  using Row = Strip<Sample, WIDTH, SIDE, 1>;

  struct __align__(8) Weights {
    Sum at[SIDE][SIDE];
  };

  struct Line {
    Sum values[WIDTH + SIDE - 1];
  };

  DEVICE Line line(const Row (&rows)[ROWS]) {
    Line line;
#pragma unroll
    for (int i = 0; i < WIDTH + SIDE - 1; i++) from_bits(rows[0].bits(i - SIDE / 2), line.values[i]);
    return line;
  }

  DEVICE u32 result(const Line (&ring)[LINES], int oldest, const Weights& weights, int x, int,
                    const Window& window, int max_sample) {
    Sum sum = half_unit<Sum>(window);
#pragma unroll
    for (int i = 0; i < SIDE; i++) {
#pragma unroll
      for (int j = 0; j < SIDE; j++) {
        sum = multiply_add(weights.at[i][j], ring[(oldest + j) % LINES].values[x + i], sum);
      }
    }
    return to_bits(finish(sum, window.shift, max_sample));
  }
};

template <typename Method, int SIDE>
DEVICE void slide(const Addresses& sources, const Addresses& targets, const Layout& layout,
                  const Window& window, const typename Method::Weights& weights) {
  using Sample = typename Method::Sample;
  using Row = typename Method::Row;
  constexpr int ROWS = Method::ROWS;
  constexpr int LINES = Method::LINES;
  const Plane plane = plane_of_block(layout);
  int x = (blockIdx.x * blockDim.x + threadIdx.x) * Method::WIDTH;
  int y = ((blockIdx.y - plane.first_block) * blockDim.y + threadIdx.y) * THREAD_ROWS;
  if (x >= plane.length || y >= plane.height) return;
  int bottom = min(y + THREAD_ROWS, plane.height);
  bool is_first = x == 0;
  bool is_last = x + Method::WIDTH == plane.length;
  const Sample* source = (const Sample*)sources.at[blockIdx.z] + plane.offset + x;
  Sample* target = (Sample*)targets.at[blockIdx.z] + plane.offset + x;

  // The rows of the next line are on their way while this one is computed.
  Row rows[ROWS];
  int next = y - SIDE / 2;
  auto request = [&]() {
#pragma unroll
    for (int j = 0; j < ROWS; j++) rows[j].load(source, plane, next + j, window.border, is_first, is_last);
  };
  auto receive = [&]() {
#pragma unroll
    for (int j = 0; j < ROWS; j++) rows[j].extend(plane, next + j, window.border, is_first, is_last);
    typename Method::Line line = Method::line(rows);
    next += ROWS;
    request();
    return line;
  };

  typename Method::Line ring[LINES];
  request();
#pragma unroll
  for (int line = 0; line < LINES - 1; line++) ring[line] = receive();
  while (true) {
#pragma unroll
    for (int oldest = 0; oldest < LINES; oldest++) {
      ring[(oldest + LINES - 1) % LINES] = receive();
      Words<Row::OWN_WORDS> results[ROWS] = {};
#pragma unroll
      for (int j = 0; j < ROWS; j++) {
#pragma unroll
        for (int i = 0; i < Method::WIDTH; i++) {
          results[j].at[i / Row::PER_WORD] |=
              Method::result(ring, oldest, weights, i, j, window, layout.max_sample)
              << i % Row::PER_WORD * (32 / Row::PER_WORD);
        }
        // The last row of an odd height has no partner.
        if (j == 0 || y + j < bottom) {
          *(Words<Row::OWN_WORDS>*)(target + (y + j) * plane.length) = results[j];
        }
      }
      y += ROWS;
      if (y >= bottom) return;
    }
  }
}

#define UNROLLED(name, SIDE, ...)                                                             \
  KERNEL __launch_bounds__(128)                                                               \
      name(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE Layout layout,    \
           BY_VALUE Window window, BY_VALUE __VA_ARGS__::Weights weights) {                   \
    slide<__VA_ARGS__, SIDE>(sources, targets, layout, window, weights);                      \
  }

// Named by the kernel's side and the samples in a pixel.
#define OF_SIDE(SIDE)                                                         \
  UNROLLED(unrolled_##SIDE##_1_u8_i32, SIDE, BytePairs<SIDE, 1>)              \
  UNROLLED(unrolled_##SIDE##_3_u8_i32, SIDE, BytePairs<SIDE, 3>)              \
  UNROLLED(unrolled_##SIDE##_4_u8_i32, SIDE, BytePairs<SIDE, 4>)              \
  UNROLLED(unrolled_##SIDE##_1_u16_i32, SIDE, WideSamples<u16, i32, SIDE>)    \
  UNROLLED(unrolled_##SIDE##_1_f32_f64, SIDE, WideSamples<float, double, SIDE>)

OF_SIDE(3)
OF_SIDE(5)
