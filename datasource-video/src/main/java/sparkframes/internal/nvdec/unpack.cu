// Turns an NVDEC surface into a cropped frame in FFmpeg's planar layout.
#include "frames.cuh"

struct Layout {
  int pitch, surface_height;
  int left, top, width, height;
  int planar;  // 4:4:4 has three planes; 4:2:0 has luma and interleaved chroma
  int shift;   // NVDEC keeps deep samples in the high bits
};

template <typename T, int N>
struct alignas(sizeof(T) * N) Run {
  T at[N];
};

template <typename T>
DEVICE bool is_aligned(const T* address, int bytes) {
  return reinterpret_cast<u64>(address) % bytes == 0;
}

template <typename T>
DEVICE void copy_run(const T* from, T* to, int remaining, int shift) {
  constexpr int N = 16 / sizeof(T);
  if (remaining >= N && is_aligned(from, 16) && is_aligned(to, 16)) {
    Run<T, N> run = *reinterpret_cast<const Run<T, N>*>(from);
    if (sizeof(T) > 1) {
      for (int i = 0; i < N; i++) run.at[i] >>= shift;
    }
    *reinterpret_cast<Run<T, N>*>(to) = run;
    return;
  }
  for (int i = 0; i < N && i < remaining; i++) to[i] = from[i] >> shift;
}

template <typename T>
DEVICE void split_run(const T* from, T* cb, T* cr, int remaining, int shift) {
  constexpr int N = 8 / sizeof(T);
  if (remaining >= N && is_aligned(from, 16) && is_aligned(cb, 8) && is_aligned(cr, 8)) {
    Run<T, 2 * N> pairs = *reinterpret_cast<const Run<T, 2 * N>*>(from);
    Run<T, N> blue, red;
    for (int i = 0; i < N; i++) {
      blue.at[i] = pairs.at[2 * i] >> shift;
      red.at[i] = pairs.at[2 * i + 1] >> shift;
    }
    *reinterpret_cast<Run<T, N>*>(cb) = blue;
    *reinterpret_cast<Run<T, N>*>(cr) = red;
    return;
  }
  for (int i = 0; i < N && i < remaining; i++) {
    cb[i] = from[2 * i] >> shift;
    cr[i] = from[2 * i + 1] >> shift;
  }
}

// A thread takes 16 bytes of one surface row.
template <typename T>
DEVICE void unpack(const u8* surface, T* frame, const Layout& layout) {
  int x = (blockIdx.x * blockDim.x + threadIdx.x) * (16 / sizeof(T));
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < layout.height * (layout.planar ? 3 : 1)) {
    i64 surface_row = row / layout.height * layout.surface_height + layout.top + row % layout.height;
    const T* from = reinterpret_cast<const T*>(surface + surface_row * layout.pitch);
    copy_run(from + layout.left + x, frame + (i64)row * layout.width + x, layout.width - x, layout.shift);
    return;
  }
  int chroma_width = (layout.width + 1) / 2;
  int chroma_height = (layout.height + 1) / 2;
  int y = row - layout.height;
  if (layout.planar || y >= chroma_height) return;
  i64 surface_row = layout.surface_height + layout.top / 2 + y;
  const T* from = reinterpret_cast<const T*>(surface + surface_row * layout.pitch);
  T* cb = frame + (i64)layout.width * layout.height + (i64)y * chroma_width + x / 2;
  T* cr = cb + (i64)chroma_width * chroma_height;
  split_run(from + (layout.left & ~1) + x, cb, cr, chroma_width - x / 2, layout.shift);
}

KERNEL unpack_8(const u8* surface, u8* frame, BY_VALUE Layout layout) {
  unpack(surface, frame, layout);
}

KERNEL unpack_16(const u8* surface, u16* frame, BY_VALUE Layout layout) {
  unpack(surface, frame, layout);
}
