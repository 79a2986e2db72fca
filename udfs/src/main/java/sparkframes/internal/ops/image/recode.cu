// The Java class Recoding. A thread takes one chroma sample and the luma samples under it.
#include "frames.cuh"

constexpr int FRACTION_BITS = 16;

struct Weights {
  struct {
    int of_y;
    int of_u;
    int of_v;
    int offset;
  } planes[3];
};

DEVICE u8 level(int sum) { return min(max(sum >> FRACTION_BITS, 0), 255); }

template <typename Sample>
DEVICE void recode(const Sample* source, u8* target, int width, int height, const Weights& weights) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int chroma_width = (width + 1) / 2;
  int chroma_height = (height + 1) / 2;
  if (x >= chroma_width || y >= chroma_height) return;
  int u_at = width * height + y * chroma_width + x;
  int v_at = u_at + chroma_width * chroma_height;
  int u = source[u_at];
  int v = source[v_at];
  auto mix_chroma = [&](int plane) {
    const auto& row = weights.planes[plane];
    return row.of_u * u + row.of_v * v + row.offset;
  };
  target[u_at] = level(mix_chroma(1));
  target[v_at] = level(mix_chroma(2));
#pragma unroll
  for (int i = 0; i < 4; i++) {
    int column = 2 * x + i % 2;
    int row = 2 * y + i / 2;
    if (column < width && row < height) {
      int at = row * width + column;
      target[at] = level(weights.planes[0].of_y * source[at] + mix_chroma(0));
    }
  }
}

KERNEL recode_u8(BY_VALUE Addresses sources, BY_VALUE Addresses targets, int width, int height,
                 BY_VALUE Weights weights) {
  recode(sources.at[blockIdx.z], targets.at[blockIdx.z], width, height, weights);
}

KERNEL recode_u16(BY_VALUE Addresses sources, BY_VALUE Addresses targets, int width, int height,
                  BY_VALUE Weights weights) {
  recode((const u16*)sources.at[blockIdx.z], targets.at[blockIdx.z], width, height, weights);
}
