// HDR to SDR, a pixel to a thread, in the order of operations of ToneMapping.java.
#include "../pixel/pixels.cuh"

constexpr int INTERVALS = 4096;
enum Curve { PQ_LIGHT, HLG_SCENE, HLG_GAIN, SDR_GAIN, SDR_SIGNAL };

struct ToneMapping {
  PixelSource source;
  int is_hlg;
  float gamut[3][3];
  ColorMix coding;
  PixelTarget target;
};

DEVICE float curve_at(const float* tables, Curve curve, float x) {
  float position = fminf(fmaxf(x, 0.0f), 1.0f) * INTERVALS;
  int index = __float2int_rn(position - 0.5f);
  const float* entry = tables + curve * (INTERVALS + 2) + index;
  return entry[0] + (position - index) * (entry[1] - entry[0]);
}

template <int CHANNELS>
DEVICE void write_coded(const ToneMapping& job, u8* frame, int x, int y, const float (&signal)[4]) {
  int pixel[CHANNELS];
#pragma unroll
  for (int c = 0; c < CHANNELS; c++) pixel[c] = mix_channel(job.coding, c, signal);
  write_pixel(job.target, frame, x, y, pixel, job.coding.finish != FINISH_ROUND);
}

KERNEL tonemap(BY_VALUE Addresses sources, BY_VALUE Addresses targets, const float* tables,
               BY_VALUE ToneMapping job) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= job.target.width || y >= job.target.height) return;
  int column[1][4];
  read_pixels(job.source, sources.at[blockIdx.z], x, y, y, column);
  const int* pixel = column[0];

  float light[3];
#pragma unroll
  for (int c = 0; c < 3; c++) {
    light[c] = curve_at(tables, job.is_hlg ? HLG_SCENE : PQ_LIGHT, __int_as_float(pixel[c]));
  }
  if (job.is_hlg) {
    float luminance = 0.2627f * light[0] + 0.6780f * light[1] + 0.0593f * light[2];
    float gain = curve_at(tables, HLG_GAIN, sqrtf(luminance));
#pragma unroll
    for (int c = 0; c < 3; c++) light[c] *= gain;
  }

  float signal[4];
#pragma unroll
  for (int c = 0; c < 3; c++) {
    signal[c] = job.gamut[c][0] * light[0] + job.gamut[c][1] * light[1] + job.gamut[c][2] * light[2];
  }
  float gain = curve_at(tables, SDR_GAIN, sqrtf(fmaxf(signal[0], fmaxf(signal[1], signal[2]))));
#pragma unroll
  for (int c = 0; c < 3; c++) {
    signal[c] = curve_at(tables, SDR_SIGNAL, sqrtf(fmaxf(signal[c] * gain, 0.0f)));
  }
  signal[3] = __int_as_float(pixel[3]);

  u8* frame = targets.at[blockIdx.z];
  if (job.coding.outputs == 1) {
    write_coded<1>(job, frame, x, y, signal);
  } else if (job.coding.outputs == 3) {
    write_coded<3>(job, frame, x, y, signal);
  } else {
    write_coded<4>(job, frame, x, y, signal);
  }
}
