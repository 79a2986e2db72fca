// What the convolution algorithms share.
#pragma once
#include "planes.cuh"

// The kernel's size, and what to do at the edges and with the sums.
struct Window {
  int width;
  int height;
  int border;
  int shift;
};

// Two 16-bit weights in each word, for dp2a.
struct __align__(8) TapPair {
  i32 for_even_rows;
  i32 for_odd_rows;
};

// The parameters of most algorithms. `weights` is laid out as that algorithm needs it.
#define CONVOLUTION_PARAMETERS                                                       \
  BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE Layout layout, \
      BY_VALUE Window window, const u8* __restrict__ weights
#define CONVOLUTION_ARGUMENTS sources, targets, layout, window, weights
#define CONVOLUTION_REFERENCES                                                                    \
  const Addresses &sources, const Addresses &targets, const Layout &layout, const Window &window, \
      const u8 *__restrict__ weights

// What a sum starts from, so that the shift rounds to nearest.
template <typename Sum>
DEVICE Sum half_unit(const Window& window) {
  return (Sum)((1ull << window.shift) >> 1);
}

DEVICE i32 multiply_add(i32 weight, i32 sample, i32 sum) {
  return (i32)((u32)weight * (u32)sample + (u32)sum);
}
DEVICE i64 multiply_add(i64 weight, i64 sample, i64 sum) { return weight * sample + sum; }
DEVICE double multiply_add(double weight, double sample, double sum) {
  return fma(weight, sample, sum);
}

DEVICE int finish(i32 sum, int shift, int max_sample) {
  return min(max(sum >> shift, 0), max_sample);
}
DEVICE int finish(i64 sum, int shift, int max_sample) {
  i64 value = sum >> shift;
  return value < 0 ? 0 : value > max_sample ? max_sample : (int)value;
}
DEVICE float finish(double sum, int, int) { return (float)sum; }
