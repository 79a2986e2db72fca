// The perceptual hash of 32 x 32 gray thumbnails: a block of 256 threads for each.
#include "frames.cuh"

constexpr int SIDE = 32;
constexpr int FREQUENCIES = 8;
constexpr int BITS = FREQUENCIES * FREQUENCIES;

struct Cosines {
  int at[FREQUENCIES][SIDE];
};

KERNEL phash(BY_VALUE Addresses thumbnails, BY_VALUE Cosines cosines, u64* hashes) {
  __shared__ i64 vertical[FREQUENCIES][SIDE];
  __shared__ i64 coefficients[BITS];
  __shared__ u64 hash;
  const u8* thumbnail = thumbnails.at[blockIdx.x];
  int i = threadIdx.x;

  i64 sum = 0;
  for (int y = 0; y < SIDE; y++) sum += (i64)cosines.at[i / SIDE][y] * thumbnail[y * SIDE + i % SIDE];
  vertical[i / SIDE][i % SIDE] = sum;
  if (i == 0) hash = 0;
  __syncthreads();

  if (i < BITS) {
    sum = 0;
    for (int x = 0; x < SIDE; x++) sum += vertical[i / FREQUENCIES][x] * cosines.at[i % FREQUENCIES][x];
    coefficients[i] = sum;
  }
  __syncthreads();

  // A coefficient is above the median exactly when half of them are below it.
  if (i < BITS) {
    int below = 0;
    for (int other = 0; other < BITS; other++) below += coefficients[other] < sum;
    if (below >= BITS / 2) atomicAdd(&hash, 1ull << (BITS - 1 - i));
  }
  __syncthreads();
  if (i == 0) hashes[blockIdx.x] = hash;
}
