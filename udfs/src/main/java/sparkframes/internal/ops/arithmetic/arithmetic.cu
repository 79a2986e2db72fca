// Sample-by-sample arithmetic. blockIdx.y is the frame, and a thread takes two groups of 16 bytes.
#include "frames.cuh"

constexpr int THREADS = 256;
constexpr int GROUPS = 2;

// One for each frame. For integer frames they are whole, except as factors.
struct Numbers {
  float at[64];
};

struct Add {
  template <typename T>
  DEVICE T of(T a, T b) { return a + b; }
};

struct Sub {
  template <typename T>
  DEVICE T of(T a, T b) { return a - b; }
};

struct AbsDiff {
  DEVICE int of(int a, int b) { return a > b ? a - b : b - a; }
  DEVICE float of(float a, float b) { return fabsf(a - b); }
};

struct Mul {
  DEVICE int of(int a, int b) { return min((u32)a * (u32)b, 0xffffu); }
  DEVICE int of(int a, float factor) { return __float2int_rn(fminf(a * factor, 65535.0f)); }
  DEVICE float of(float a, float b) { return a * b; }
};

// Takes samples out of 32-bit words and puts results into them.
template <typename Sample>
struct Lanes {
  static constexpr int COUNT = 4 / sizeof(Sample);
  DEVICE int widen(Sample sample) { return sample; }
  DEVICE int get(u32 word, int lane) { return (Sample)(word >> 32 / COUNT * lane); }
  DEVICE Sample narrow(int value, int max_sample) { return min(max(value, 0), max_sample); }
  DEVICE u32 place(Sample sample, int lane) { return (u32)sample << 32 / COUNT * lane; }
};

template <>
struct Lanes<float> {
  static constexpr int COUNT = 1;
  DEVICE float widen(float sample) { return sample; }
  DEVICE float get(u32 word, int) { return __uint_as_float(word); }
  DEVICE float narrow(float value, int) { return value; }
  DEVICE u32 place(float sample, int) { return __float_as_uint(sample); }
};

// The second operand is `b`'s sample if there is a frame `b`, and `number` otherwise.
template <typename Operation, typename Sample, bool HAS_FRAME, typename Number>
DEVICE void combine(const u8* a, const u8* b, Number number, u8* target, int count, int max_sample) {
  using L = Lanes<Sample>;
  constexpr int GROUP_SAMPLES = 4 * L::COUNT;
  auto result = [=](decltype(L::get(0, 0)) x, decltype(L::get(0, 0)) y) {
    return L::narrow(HAS_FRAME ? Operation::of(x, y) : Operation::of(x, number), max_sample);
  };
  auto word = [=](u32 x, u32 y) {
    u32 packed = 0;
#pragma unroll
    for (int lane = 0; lane < L::COUNT; lane++) {
      packed |= L::place(result(L::get(x, lane), L::get(y, lane)), lane);
    }
    return packed;
  };

  int first = blockIdx.x * THREADS * GROUPS + threadIdx.x;
  int groups = ((u64)a | (u64)b | (u64)target) % 16 == 0 ? count / GROUP_SAMPLES : 0;
  uint4 x[GROUPS] = {};
  uint4 y[GROUPS] = {};
#pragma unroll
  for (int i = 0; i < GROUPS; i++) {
    if (first + i * THREADS < groups) {
      x[i] = ((const uint4*)a)[first + i * THREADS];
      if (HAS_FRAME) y[i] = ((const uint4*)b)[first + i * THREADS];
    }
  }
#pragma unroll
  for (int i = 0; i < GROUPS; i++) {
    if (first + i * THREADS < groups) {
      ((uint4*)target)[first + i * THREADS] = make_uint4(word(x[i].x, y[i].x), word(x[i].y, y[i].y),
                                                         word(x[i].z, y[i].z), word(x[i].w, y[i].w));
    }
  }

  // What is left over after the groups, which is everything if a frame is not aligned.
  for (u32 i = groups * GROUP_SAMPLES + blockIdx.x * THREADS + threadIdx.x; i < (u32)count;
       i += gridDim.x * THREADS) {
    ((Sample*)target)[i] =
        result(L::widen(((const Sample*)a)[i]), HAS_FRAME ? L::widen(((const Sample*)b)[i]) : 0);
  }
}

#define WITH_SAMPLES(verb, Operation, suffix, Sample, Number)                                      \
  KERNEL verb##_frames_##suffix(BY_VALUE Addresses a, BY_VALUE Addresses b,                        \
                                BY_VALUE Addresses targets, int count, int max_sample) {           \
    combine<Operation, Sample, true>(a.at[blockIdx.y], b.at[blockIdx.y], (Number)0,                \
                                     targets.at[blockIdx.y], count, max_sample);                   \
  }                                                                                                \
  KERNEL verb##_number_##suffix(BY_VALUE Addresses a, BY_VALUE Numbers b,                          \
                                BY_VALUE Addresses targets, int count, int max_sample) {           \
    combine<Operation, Sample, false>(a.at[blockIdx.y], nullptr, (Number)b.at[blockIdx.y],         \
                                      targets.at[blockIdx.y], count, max_sample);                  \
  }

#define OPERATION(verb, Operation, IntegerOperand)        \
  WITH_SAMPLES(verb, Operation, u8, u8, IntegerOperand)   \
  WITH_SAMPLES(verb, Operation, u16, u16, IntegerOperand) \
  WITH_SAMPLES(verb, Operation, f32, float, float)

OPERATION(add, Add, int)
OPERATION(sub, Sub, int)
OPERATION(absdiff, AbsDiff, int)
OPERATION(mul, Mul, float)
