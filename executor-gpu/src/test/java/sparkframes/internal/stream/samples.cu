// Kernels for the tests of streams, and for holding the emulator to what a GPU does.
#include "frames.cuh"

struct Triple {
  int values[3];
};

KERNEL add(int* values, int count, int amount) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] += amount;
}

KERNEL echo(double* out, int a, i64 b, float c, double d, BY_VALUE Triple e,
            BY_VALUE Addresses others) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = d;
  out[4] = e.values[2];
  out[5] = others.at[1][0];
}

KERNEL __launch_bounds__(256) sum(const int* values, int count, u64* total) {
  __shared__ u64 ofWarp[8];
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  u64 partial = warp_sum<u64>(index < count ? values[index] : 0);
  if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = partial;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  partial = warp_sum(threadIdx.x < 8 ? ofWarp[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, partial);
}

KERNEL reverse(int* values, int count) {
  DYNAMIC_SHARED(int, staged);
  for (int i = threadIdx.x; i < count; i += blockDim.x) staged[i] = values[i];
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] = staged[count - 1 - i];
}

KERNEL warp_functions(u32* out) {
  int lane = threadIdx.x;
  out += 6 * lane;
  out[0] = __shfl_up_sync(~0u, lane, 3, 16);
  out[1] = __shfl_xor_sync(~0u, lane, 5);
  out[2] = __shfl_sync(lane < 16 ? 0xffffu : 0xffff0000u, lane, 2, 16);
  out[3] = __ballot_sync(~0u, lane % 3 == 0);
  out[4] = __match_any_sync(~0u, lane / 4);
  out[5] = __syncthreads_count(lane < 7);
}

KERNEL write_word(u8* bytes, i64 offset) { *reinterpret_cast<int*>(bytes + offset) = 1; }

KERNEL write_through(int* address) { *address = 1; }
