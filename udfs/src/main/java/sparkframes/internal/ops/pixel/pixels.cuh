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

DEVICE int load_sample(const u8* at, int sample_bytes) {
  if (sample_bytes == 1) return *at;
  return sample_bytes == 2 ? *reinterpret_cast<const u16*>(at) : *reinterpret_cast<const int*>(at);
}

DEVICE int offset_of(const Channel& channel, int x, int y) {
  return channel.offset + (y >> channel.shift_y) * channel.pitch +
         (x >> channel.shift_x) * channel.step;
}

template <int CHANNELS>
DEVICE void read_pixel(const PixelSource& source, const u8* frame, int x, int y,
                       int (&pixel)[CHANNELS]) {
  const Layout& layout = source.layout;
  int stored[4];
  float floats[4];
#pragma unroll
  for (int c = 0; c < 4; c++) {
    // Alpha is read only for the fourth channel.
    bool is_read = c < layout.count && (c < 3 || CHANNELS == 4);
    const u8* at = frame + offset_of(layout.channels[c], source.left + x, source.top + y);
    stored[c] = is_read ? load_sample(at, layout.sample_bytes) : 0;
    floats[c] = layout.sample_bytes == 4 ? __int_as_float(stored[c]) : sample_to_float(stored[c]);
  }
#pragma unroll
  for (int c = 0; c < CHANNELS; c++) {
    pixel[c] = source.mix.outputs == 0 ? stored[c] : mix_channel(source.mix, c, floats);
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
