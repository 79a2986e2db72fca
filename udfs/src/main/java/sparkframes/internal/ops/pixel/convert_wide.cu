// The conversions that WideConversion.java picks, with their shapes fixed at compile time. A thread
// converts 16 pixels of one row, and a block writes its 2,048 as one run of each target plane.
#include "pixels.cuh"

constexpr int THREADS = 128;
constexpr int GROUP = 16;

typedef Samples<u32, 4> Wide;

struct WideConversion {
  PixelSource source;  // The mix's rows are in the order in which the target stores its channels.
  int width, pixels;
};

template <typename In, int SHIFT_X>
DEVICE void load_floats(const Channel& channel, const u8* frame, int x, int y,
                        float (&floats)[GROUP]) {
  typedef Samples<u32, (GROUP >> SHIFT_X) * sizeof(In) / 4> Words;
  u32 offset = channel.offset + (y >> channel.shift_y) * channel.pitch + (x >> SHIFT_X) * sizeof(In);
  Words words = *reinterpret_cast<const Words*>(frame + offset);
#pragma unroll
  for (int i = 0; i < GROUP; i++) {
    // One permutation does the extraction and the first half of sample_to_float.
    int byte = (i >> SHIFT_X) * sizeof(In);
    int selector = sizeof(In) == 1 ? 0x7440 + byte % 4 : 0x7410 + 0x11 * (byte % 4);
    floats[i] = __int_as_float(__byte_perm(words.at[byte / 4], 0x4b000000, selector)) - 8388608.0f;
  }
}

// As finish_mix, except that an integer keeps the rounder in its top byte, which packing drops.
template <typename Out>
DEVICE int finish(float sum, int max_sample) {
  if (sizeof(Out) == 4) return min(max(__float_as_int(sum), 0), 0x3f800000);
  return min(max(__float_as_int(sum + 8388608.0f), 0x4b000000), 0x4b000000 + max_sample);
}

template <typename Out>
DEVICE u32 pack(const int* samples) {
  if (sizeof(Out) == 4) return samples[0];
  if (sizeof(Out) == 2) return __byte_perm(samples[0], samples[1], 0x5410);
  return __byte_perm(__byte_perm(samples[0], samples[1], 0x40),
                     __byte_perm(samples[2], samples[3], 0x40), 0x5410);
}

template <typename In, int SHIFT_X, int INPUTS, typename Out, int OUTPUTS, bool PACKED>
DEVICE void convert(const u8* from, u8* to, const WideConversion& job) {
  constexpr int PLANES = PACKED ? 1 : OUTPUTS;
  // A group's bytes in one plane are this many wide stores, and a pixel's this many bytes.
  constexpr int STEP = (PACKED ? OUTPUTS : 1) * sizeof(Out);
  __shared__ Wide staged[PLANES][THREADS * STEP];
  const PixelSource& source = job.source;
  u32 block_start = blockIdx.x * THREADS * GROUP;
  u32 groups = min(THREADS, (int)(job.pixels - block_start) / GROUP);

  if (threadIdx.x < groups) {
    u32 first = block_start + threadIdx.x * GROUP;
    int y = first / job.width;
    int x = source.left + first - y * job.width;
    float in[3][GROUP] = {};
    load_floats<In, 0>(source.layout.channels[0], from, x, source.top + y, in[0]);
#pragma unroll
    for (int c = 1; c < INPUTS; c++) {
      load_floats<In, SHIFT_X>(source.layout.channels[c], from, x, source.top + y, in[c]);
    }
    int samples[OUTPUTS * GROUP];
#pragma unroll
    for (int index = 0; index < OUTPUTS * GROUP; index++) {
      int c = PACKED ? index % OUTPUTS : index / GROUP;
      int i = PACKED ? index / OUTPUTS : index % GROUP;
      float sum = mix_row(source.mix.rows[c], in[0][i], in[1][i], in[2][i]);
      samples[index] = finish<Out>(sum, source.mix.max_sample);
    }
#pragma unroll
    for (int index = 0; index < PLANES * STEP; index++) {
      Wide wide;
#pragma unroll
      for (int word = 0; word < 4; word++) {
        wide.at[word] = pack<Out>(samples + (16 * index + 4 * word) / sizeof(Out));
      }
      staged[index / STEP][threadIdx.x * STEP + index % STEP] = wide;
    }
  }
  __syncthreads();

#pragma unroll
  for (int plane = 0; plane < PLANES; plane++) {
    Wide* run = reinterpret_cast<Wide*>(to + (plane * job.pixels + block_start) * STEP);
#pragma unroll
    for (int store = 0; store < STEP; store++) {
      u32 index = store * THREADS + threadIdx.x;
      if (index < groups * STEP) run[index] = staged[plane][index];
    }
  }
}

#define WIDE(name, ...)                                                                            \
  KERNEL __launch_bounds__(THREADS)                                                                \
      name(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE WideConversion job) { \
    convert<__VA_ARGS__>(sources.at[blockIdx.y], targets.at[blockIdx.y], job);                     \
  }

#define FROM_THREE_PLANES(In, bytes, shift)                               \
  WIDE(wide_##bytes##_##shift##_3_to_3x1_packed, In, shift, 3, u8, 3, true)  \
  WIDE(wide_##bytes##_##shift##_3_to_4x1_packed, In, shift, 3, u8, 4, true)  \
  WIDE(wide_##bytes##_##shift##_3_to_3x2_packed, In, shift, 3, u16, 3, true) \
  WIDE(wide_##bytes##_##shift##_3_to_3x4_planar, In, shift, 3, int, 3, false)

FROM_THREE_PLANES(u8, 1, 0)
FROM_THREE_PLANES(u8, 1, 1)
FROM_THREE_PLANES(u16, 2, 0)
FROM_THREE_PLANES(u16, 2, 1)
WIDE(wide_1_0_1_to_1x1_planar, u8, 0, 1, u8, 1, false)
WIDE(wide_2_0_1_to_1x1_planar, u16, 0, 1, u8, 1, false)
