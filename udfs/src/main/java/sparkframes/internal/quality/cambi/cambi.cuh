// How CAMBI's kernels lay out a frame: its five scales, one after another.
#pragma once
#include "frames.cuh"

constexpr int SCALES = 5;

// A pixel is its 10-bit level, plus this bit if it lies outside the flat areas.
constexpr int NOT_FLAT = 0x8000;

struct Scale {
  int width, height, first_pixel, first_strip, pooled_pixels;
};

struct Scales {
  int pixels;
  Scale at[SCALES];
};
