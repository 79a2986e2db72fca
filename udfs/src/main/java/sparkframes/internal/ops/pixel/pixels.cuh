// Reading, converting and writing pixels. The structs mirror the Java records of their names, and
// the arithmetic that of SampleLoops. A sample in a register is an integer, or a float's bits.
#pragma once
#include "frames.cuh"

struct Channel {
  int offset, step, pitch, shift_x, shift_y;
};

struct Layout {
  int sample_bytes, count;
  Channel channels[4];
};

enum Finish { FINISH_NONE, FINISH_CLAMP_TO_UNIT, FINISH_ROUND };

struct ColorMix {
  int outputs;  // 0 where samples pass unchanged
  int finish, max_sample;
  float rows[4][4];
};

struct PixelSource {
  Layout layout;
  int left, top;
  ColorMix mix;
};

struct PixelTarget {
  Layout layout;
  int width, height;
  int normalizes;
  float white, mean[3], std[3];
};

// Neighbouring samples, to be moved in as few instructions as their alignment allows.
template <typename T, int COUNT>
struct alignas(sizeof(T) * COUNT < 16 ? sizeof(T) * COUNT : 16) Samples {
  T at[COUNT];
};

template <typename Wide>
DEVICE bool is_aligned_for(const void* at) {
  return reinterpret_cast<u64>(at) % alignof(Wide) == 0;
}

// Exact for samples, and cheaper than a conversion instruction.
DEVICE float sample_to_float(int sample) { return __int_as_float(sample | 0x4b000000) - 8388608.0f; }

// Ties go to even, and NaN to 0.
DEVICE int round_to_sample(float value, int max_sample) {
  return min(__float_as_int(fmaxf(value, 0.0f) + 8388608.0f) - 0x4b000000, max_sample);
}

DEVICE float mix_row(const float (&row)[4], float x, float y, float z) {
  return row[0] * x + ((row[1] * y + row[2] * z) + row[3]);
}

DEVICE int finish_mix(const ColorMix& mix, float sum) {
  if (mix.finish == FINISH_ROUND) return round_to_sample(sum, mix.max_sample);
  int bits = __float_as_int(sum);
  return mix.finish == FINISH_CLAMP_TO_UNIT ? min(max(bits, 0), 0x3f800000) : bits;
}

// Channel c of the pixel whose stored samples, as floats, are given.
DEVICE int mix_channel(const ColorMix& mix, int c, const float (&in)[4]) {
  return finish_mix(mix, c < 3 ? mix_row(mix.rows[c], in[0], in[1], in[2])
                               : mix_row(mix.rows[3], in[3], 0.0f, 0.0f));
}

DEVICE int offset_of(const Channel& channel, int x, int y) {
  return channel.offset + (y >> channel.shift_y) * channel.pitch +
         (x >> channel.shift_x) * channel.step;
}

template <typename In, int ROWS>
DEVICE void load_column(const Channel& channel, const u8* frame, int x, const int (&ys)[ROWS],
                        int (&samples)[ROWS]) {
#pragma unroll
  for (int row = 0; row < ROWS; row++) {
    samples[row] = *reinterpret_cast<const In*>(frame + (u32)offset_of(channel, x, ys[row]));
  }
}

// Column x of the rows from y on, repeating last_y past it. Each choice is made once for all rows.
template <int ROWS, int CHANNELS>
DEVICE void read_pixels(const PixelSource& source, const u8* frame, int x, int y, int last_y,
                        int (&pixels)[ROWS][CHANNELS]) {
  const Layout& layout = source.layout;
  int ys[ROWS];
#pragma unroll
  for (int row = 0; row < ROWS; row++) ys[row] = source.top + min(y + row, last_y);
  int stored[4][ROWS] = {};
#pragma unroll
  for (int c = 0; c < (CHANNELS == 4 ? 4 : 3); c++) {
    if (c >= layout.count) break;
    if (layout.sample_bytes == 1) {
      load_column<u8>(layout.channels[c], frame, source.left + x, ys, stored[c]);
    } else if (layout.sample_bytes == 2) {
      load_column<u16>(layout.channels[c], frame, source.left + x, ys, stored[c]);
    } else {
      load_column<int>(layout.channels[c], frame, source.left + x, ys, stored[c]);
    }
  }
  if (source.mix.outputs == 0) {
#pragma unroll
    for (int i = 0; i < ROWS * CHANNELS; i++) pixels[i % ROWS][i / ROWS] = stored[i / ROWS][i % ROWS];
    return;
  }
  // The same two operations turn an integer into a float, and leave a float as it is.
  int rounder = layout.sample_bytes == 4 ? 0 : 0x4b000000;
#pragma unroll
  for (int row = 0; row < ROWS; row++) {
    float floats[4];
#pragma unroll
    for (int c = 0; c < 4; c++) {
      floats[c] = __int_as_float(stored[c][row] | rounder) - __int_as_float(rounder);
    }
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) pixels[row][c] = mix_channel(source.mix, c, floats);
  }
}

DEVICE int normalize(const PixelTarget& target, int c, int sample, bool is_float) {
  float value = is_float ? __int_as_float(sample) : sample_to_float(sample);
  return __float_as_int((value / target.white - target.mean[c]) / target.std[c]);
}

template <int CHANNELS>
DEVICE void write_pixel(const PixelTarget& target, u8* frame, int x, int y,
                        const int (&pixel)[CHANNELS], bool are_floats) {
#pragma unroll
  for (int c = 0; c < CHANNELS; c++) {
    int sample = c < 3 && target.normalizes ? normalize(target, c, pixel[c], are_floats) : pixel[c];
    u8* at = frame + offset_of(target.layout.channels[c], x, y);
    if (target.layout.sample_bytes == 1) {
      *at = sample;
    } else if (target.layout.sample_bytes == 2) {
      *reinterpret_cast<u16*>(at) = sample;
    } else {
      *reinterpret_cast<int*>(at) = sample;
    }
  }
}
