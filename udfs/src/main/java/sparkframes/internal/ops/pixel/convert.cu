// Pointwise conversion. A target has no padding, so a block takes 2,048 consecutive pixels of it
// whatever the width, arranges them in shared memory and writes them 16 bytes to a thread.
#include "pixels.cuh"

constexpr int THREADS = 256;
constexpr int GROUP = 8;
constexpr int BLOCK_PIXELS = THREADS * GROUP;

struct Conversion {
  PixelSource source;
  PixelTarget target;
};

// One channel of the GROUP target pixels from (x, y) on, which may continue in the rows below.
template <typename In>
DEVICE void load_group(const Conversion& job, const Channel& channel, const u8* frame, int x, int y,
                       int (&samples)[GROUP]) {
  typedef Samples<In, GROUP> Whole;
  typedef Samples<In, GROUP / 2> Half;
  const PixelSource& source = job.source;
  const u8* at = frame + offset_of(channel, source.left + x, source.top + y);
  bool is_contiguous = x + GROUP <= job.target.width && channel.step == sizeof(In);
  if (is_contiguous && channel.shift_x == 0 && is_aligned_for<Whole>(at)) {
    Whole loaded = *reinterpret_cast<const Whole*>(at);
#pragma unroll
    for (int i = 0; i < GROUP; i++) samples[i] = loaded.at[i];
  } else if (is_contiguous && channel.shift_x == 1 && (source.left + x) % 2 == 0 &&
             is_aligned_for<Half>(at)) {
    Half loaded = *reinterpret_cast<const Half*>(at);
#pragma unroll
    for (int i = 0; i < GROUP; i++) samples[i] = loaded.at[i / 2];
  } else {
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
      at = frame + offset_of(channel, source.left + x, source.top + y);
      samples[i] = y < job.target.height ? *reinterpret_cast<const In*>(at) : 0;
      if (++x == job.target.width) x = 0, y++;
    }
  }
}

template <typename In>
DEVICE float as_float(int sample) {
  return sizeof(In) == 4 ? __int_as_float(sample) : sample_to_float(sample);
}

template <typename In, typename Out>
DEVICE void convert_group(const Conversion& job, int c, const int (&stored)[4][GROUP],
                          int (&samples)[GROUP]) {
  const ColorMix& mix = job.source.mix;
  if (mix.outputs == 0) {
#pragma unroll
    for (int i = 0; i < GROUP; i++) samples[i] = stored[c][i];
  } else {
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
      float sum = c == 3 ? mix_row(mix.rows[3], as_float<In>(stored[3][i]), 0.0f, 0.0f)
                         : mix_row(mix.rows[c], as_float<In>(stored[0][i]),
                                   as_float<In>(stored[1][i]), as_float<In>(stored[2][i]));
      samples[i] = sizeof(Out) < 4 ? round_to_sample(sum, mix.max_sample) : finish_mix(mix, sum);
    }
  }
  if (sizeof(Out) == 4 && c < 3 && job.target.normalizes) {
    bool are_floats = mix.outputs == 0 ? sizeof(In) == 4 : mix.finish != FINISH_ROUND;
#pragma unroll
    for (int i = 0; i < GROUP; i++) samples[i] = normalize(job.target, c, samples[i], are_floats);
  }
}

template <typename Out, int STRIDE>
DEVICE void stage_group(Out* to, const int (&samples)[GROUP]) {
#pragma unroll
  for (int i = 0; i < GROUP; i++) to[(threadIdx.x * GROUP + i) * STRIDE] = samples[i];
}

DEVICE void flush(const u8* staged, u8* to, int bytes) {
  typedef Samples<u32, 4> Wide;
  int wide = is_aligned_for<Wide>(to) ? bytes / 16 : 0;
  for (int i = threadIdx.x; i < wide; i += THREADS) {
    reinterpret_cast<Wide*>(to)[i] = reinterpret_cast<const Wide*>(staged)[i];
  }
  for (int i = 16 * wide + threadIdx.x; i < bytes; i += THREADS) to[i] = staged[i];
}

template <typename In, typename Out>
DEVICE void convert(const u8* from, u8* to, const Conversion& job) {
  DYNAMIC_SHARED(u8, staged);
  const Layout& layout = job.target.layout;
  bool is_packed = layout.channels[0].step > (int)sizeof(Out);
  int block_start = blockIdx.x * BLOCK_PIXELS;
  int block_pixels = min(BLOCK_PIXELS, job.target.width * job.target.height - block_start);

  if ((int)threadIdx.x * GROUP < block_pixels) {
    u32 first = block_start + threadIdx.x * GROUP;
    int y = first / job.target.width;
    int x = first - y * job.target.width;
    int stored[4][GROUP] = {};
#pragma unroll
    for (int c = 0; c < 4; c++) {
      if (c < job.source.layout.count) {
        load_group<In>(job, job.source.layout.channels[c], from, x, y, stored[c]);
      }
    }
#pragma unroll
    for (int c = 0; c < 4; c++) {
      if (c < layout.count) {
        Samples<Out, GROUP> planar;
        int samples[GROUP];
        convert_group<In, Out>(job, c, stored, samples);
        Out* packed = reinterpret_cast<Out*>(staged + (is_packed ? layout.channels[c].offset : 0));
        if (!is_packed) {
#pragma unroll
          for (int i = 0; i < GROUP; i++) planar.at[i] = samples[i];
          reinterpret_cast<Samples<Out, GROUP>*>(staged)[c * THREADS + threadIdx.x] = planar;
        } else if (layout.count == 3) {
          stage_group<Out, 3>(packed, samples);
        } else {
          stage_group<Out, 4>(packed, samples);
        }
      }
    }
  }
  __syncthreads();

  for (int plane = 0; plane < (is_packed ? 1 : layout.count); plane++) {
    const Channel& channel = layout.channels[plane];
    flush(staged + plane * BLOCK_PIXELS * sizeof(Out),
          to + (is_packed ? 0 : channel.offset) + block_start * channel.step,
          block_pixels * channel.step);
  }
}

#define CONVERT(name, In, Out)                                                                 \
  KERNEL __launch_bounds__(THREADS)                                                            \
      name(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE Conversion job) { \
    convert<In, Out>(sources.at[blockIdx.y], targets.at[blockIdx.y], job);                     \
  }

CONVERT(convert_1_to_1, u8, u8)
CONVERT(convert_1_to_2, u8, u16)
CONVERT(convert_1_to_4, u8, int)
CONVERT(convert_2_to_1, u16, u8)
CONVERT(convert_2_to_2, u16, u16)
CONVERT(convert_2_to_4, u16, int)
CONVERT(convert_4_to_1, int, u8)
CONVERT(convert_4_to_2, int, u16)
CONVERT(convert_4_to_4, int, int)
