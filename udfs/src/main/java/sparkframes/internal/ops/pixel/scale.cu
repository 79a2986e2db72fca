// Separable scaling in one launch, with nothing between the two filters in device memory.
//
// A block makes a tile of 32 x 32 pixels. It walks down the source rows under the tile, a row to a
// warp: the warp converts its row into shared memory and filters along it, and then every thread
// adds the new rows to the sums of its four output pixels. Taps are summed in rising order, as on
// the host.
#include "pixels.cuh"

constexpr int TILE = 32;
constexpr int WARPS = 8;
constexpr int ROWS_PER_THREAD = TILE / WARPS;
constexpr int SEGMENT = 320;

struct Rounding {
  int bias, shift, lift, low, high;
};

struct RangeChange {
  int gain;  // 0 where the range stays
  u32 offset_low;
  int offset_high, shift;
};

struct Pass {
  PixelSource source;
  PixelTarget target;
  int padding[4];
  int reads_floats, gives_floats;
  Rounding across, down;
  RangeChange range;
};

struct Scaling {
  int pass_count;
  Pass passes[4];
};

struct Span {
  int start, end;
};

// The inputs of each tile, the inputs of each output, and the weights tap by tap.
struct Taps {
  const Span* tiles;
  const Span* spans;
  const int* weights;
  int outputs;
};

DEVICE Taps taps_at(const u8* table, int outputs) {
  const Span* tiles = reinterpret_cast<const Span*>(table);
  const Span* spans = tiles + (outputs + TILE - 1) / TILE;
  return Taps{tiles, spans, reinterpret_cast<const int*>(spans + outputs), outputs};
}

DEVICE Span span_of(const Taps& taps, int output) {
  return output < taps.outputs ? taps.spans[output] : Span{0, 0};
}

DEVICE int quantize(const Rounding& rounding, int sum) {
  int scaled = (int)((u32)sum + (u32)rounding.bias) >> rounding.shift;
  return min(max(scaled + rounding.lift, rounding.low), rounding.high);
}

// A pixel in shared memory. Several fixed-point channels are bytes, and share one word.
template <bool FLOATS, int CHANNELS>
struct Pixel {
  static constexpr bool IS_PACKED = !FLOATS && CHANNELS > 1;
  int words[IS_PACKED ? 1 : CHANNELS];

  __device__ __forceinline__ void set(const int (&samples)[CHANNELS]) {
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
      if (IS_PACKED && c > 0) {
        words[0] |= (u32)samples[c] << 8 * c;
      } else {
        words[IS_PACKED ? 0 : c] = samples[c];
      }
    }
  }

  __device__ __forceinline__ void add_to(int (&sums)[CHANNELS], int weight) const {
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
      int sample = IS_PACKED ? (words[0] >> 8 * c) & 0xff : words[IS_PACKED ? 0 : c];
      sums[c] = FLOATS ? __float_as_int(__int_as_float(sums[c]) +
                                        __int_as_float(weight) * __int_as_float(sample))
                       : (int)((u32)sums[c] + (u32)weight * (u32)sample);
    }
  }
};

DEVICE int finish_across(const Pass& pass, int sum) {
  int value = quantize(pass.across, sum);
  const RangeChange& range = pass.range;
  if (range.gain == 0) return value;
  i64 offset = (i64)range.offset_high * (1ll << 32) + range.offset_low;
  return min((int)(((i64)value * range.gain + offset) >> range.shift), pass.across.high);
}

// Source row y, filtered for this thread's column. The whole warp calls it.
template <bool FLOATS, int CHANNELS>
DEVICE Pixel<FLOATS, CHANNELS> filter_across(const Pass& pass, const u8* frame, const Taps& taps,
                                             int y, Pixel<FLOATS, CHANNELS>* staged) {
  int x = blockIdx.x * TILE + threadIdx.x;
  Span tile = taps.tiles[blockIdx.x];
  Span own = span_of(taps, x);
  int sums[CHANNELS] = {};
  for (int start = tile.start; start < tile.end; start += SEGMENT) {
    int end = min(start + SEGMENT, tile.end);
#pragma unroll 2
    for (int column = start + threadIdx.x; column < end; column += TILE) {
      int samples[CHANNELS];
      read_pixel(pass.source, frame, column, y, samples);
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) {
        if (FLOATS && !pass.reads_floats) samples[c] = __float_as_int(sample_to_float(samples[c]));
      }
      Pixel<FLOATS, CHANNELS> pixel;
      pixel.set(samples);
      staged[column - start] = pixel;
    }
    __syncwarp();
    for (int column = max(start, own.start); column < min(end, own.end); column++) {
      Pixel<FLOATS, CHANNELS> pixel = staged[column - start];
      pixel.add_to(sums, taps.weights[(column - own.start) * taps.outputs + x]);
    }
    __syncwarp();
  }
#pragma unroll
  for (int c = 0; c < CHANNELS; c++) {
    if (!FLOATS) sums[c] = finish_across(pass, sums[c]);
  }
  Pixel<FLOATS, CHANNELS> result;
  result.set(sums);
  return result;
}

template <bool FLOATS>
DEVICE int finish_down(const Pass& pass, int sum, int dither) {
  if (!FLOATS) return quantize(pass.down, (int)((u32)sum + dither));
  return pass.gives_floats ? sum : round_to_sample(__int_as_float(sum), pass.down.high);
}

template <bool FLOATS, int CHANNELS>
DEVICE void scale(const Addresses& sources, const Addresses& targets, const Addresses& tables,
                  const Scaling& job) {
  __shared__ Pixel<FLOATS, CHANNELS> staged[WARPS][SEGMENT];
  __shared__ Pixel<FLOATS, CHANNELS> filtered[WARPS][TILE];
  // Only planes of one channel come in several passes.
  int frame = CHANNELS == 1 ? blockIdx.z / job.pass_count : blockIdx.z;
  int pass_index = CHANNELS == 1 ? blockIdx.z % job.pass_count : 0;
  const Pass& pass = job.passes[pass_index];
  int left = blockIdx.x * TILE;
  int top = blockIdx.y * TILE;
  if (left >= pass.target.width || top >= pass.target.height) return;
  Taps across = taps_at(tables.at[3 * pass_index], pass.target.width);
  Taps down = taps_at(tables.at[3 * pass_index + 1], pass.target.height);
  const int* dither = reinterpret_cast<const int*>(tables.at[3 * pass_index + 2]);

  Span own[ROWS_PER_THREAD];
#pragma unroll
  for (int i = 0; i < ROWS_PER_THREAD; i++) own[i] = span_of(down, top + i * WARPS + threadIdx.y);
  int sums[ROWS_PER_THREAD][CHANNELS] = {};
  Span tile = down.tiles[blockIdx.y];
  for (int start = tile.start; start < tile.end; start += WARPS) {
    if (start + (int)threadIdx.y < tile.end) {
      filtered[threadIdx.y][threadIdx.x] =
          filter_across(pass, sources.at[frame], across, start + threadIdx.y, staged[threadIdx.y]);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ROWS_PER_THREAD; i++) {
      int y = top + i * WARPS + threadIdx.y;
      for (int row = max(start, own[i].start); row < min(start + WARPS, own[i].end); row++) {
        Pixel<FLOATS, CHANNELS> pixel = filtered[row - start][threadIdx.x];
        pixel.add_to(sums[i], down.weights[(row - own[i].start) * down.outputs + y]);
      }
    }
    __syncthreads();
  }

  int x = left + threadIdx.x;
  Span column = span_of(across, x);
#pragma unroll
  for (int i = 0; i < ROWS_PER_THREAD; i++) {
    int y = top + i * WARPS + threadIdx.y;
    if (x < pass.target.width && y < pass.target.height) {
      bool is_padding = column.start == column.end || own[i].start == own[i].end;
      int noise = dither[8 * (y & 7) + (x & 7)];
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) {
        sums[i][c] = is_padding ? pass.padding[c] : finish_down<FLOATS>(pass, sums[i][c], noise);
      }
      write_pixel(pass.target, targets.at[frame], x, y, sums[i], pass.gives_floats);
    }
  }
}

#define SCALE(name, FLOATS, CHANNELS)                                                       \
  KERNEL __launch_bounds__(TILE * WARPS)                                                    \
      name(BY_VALUE Addresses sources, BY_VALUE Addresses targets, BY_VALUE Addresses tables, \
           BY_VALUE Scaling job) {                                                          \
    scale<FLOATS, CHANNELS>(sources, targets, tables, job);                                 \
  }

SCALE(scale_fixed_1, false, 1)
SCALE(scale_fixed_3, false, 3)
SCALE(scale_fixed_4, false, 4)
SCALE(scale_float_1, true, 1)
SCALE(scale_float_3, true, 3)
SCALE(scale_float_4, true, 4)
