// The magnitude of the Sobel gradient. A thread walks down a column and reads each row once.
#include "planes.cuh"

constexpr int THREAD_ROWS = 8;

// Single precision rounds every 8-bit result as double precision does.
DEVICE u8 magnitude(int across, int down, int, u8*) {
  return min(255, __float2int_rn(sqrtf((float)(across * across + down * down))));
}

DEVICE u16 magnitude(int across, int down, int max_sample, u16*) {
  return min(max_sample, (int)rint(sqrt((double)across * across + (double)down * down)));
}

DEVICE float magnitude(double across, double down, int, float*) {
  return (float)sqrt(across * across + down * down);
}

template <typename Sample, typename Value>
DEVICE void sobel(const Addresses& sources, const Addresses& targets, const Layout& layout) {
  const Plane plane = plane_of_block(layout);
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int top = ((blockIdx.y - plane.first_block) * blockDim.y + threadIdx.y) * THREAD_ROWS;
  if (x >= plane.length || top >= plane.height) return;
  const Sample* source = (const Sample*)sources.at[blockIdx.z] + plane.offset;
  Sample* target = (Sample*)targets.at[blockIdx.z] + plane.offset;
  int left = inside_row(x - layout.step, plane.length, layout.step, REFLECT101);
  int right = inside_row(x + layout.step, plane.length, layout.step, REFLECT101);
  Value slope[THREAD_ROWS + 2];
  Value smooth[THREAD_ROWS + 2];
#pragma unroll
  for (int j = 0; j < THREAD_ROWS + 2; j++) {
    const Sample* row = source + inside(top + j - 1, plane.height, REFLECT101) * plane.length;
    slope[j] = (Value)row[right] - row[left];
    smooth[j] = row[left] + 2 * (Value)row[x] + row[right];
  }
#pragma unroll
  for (int j = 0; j < THREAD_ROWS; j++) {
    if (top + j < plane.height) {
      target[(top + j) * plane.length + x] =
          magnitude(slope[j] + 2 * slope[j + 1] + slope[j + 2], smooth[j + 2] - smooth[j],
                    layout.max_sample, target);
    }
  }
}

KERNEL sobel_u8(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE Layout layout) {
  sobel<u8, int>(sources, targets, layout);
}

KERNEL sobel_u16(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE Layout layout) {
  sobel<u16, int>(sources, targets, layout);
}

KERNEL sobel_f32(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE Layout layout) {
  sobel<float, double>(sources, targets, layout);
}
