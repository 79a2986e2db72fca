// What every kernel file shares. NVRTC has no system headers, so the integer types are named here.
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;

// The Java class of the same name. Declare the parameter as `BY_VALUE Addresses frames`.
struct Addresses {
  u8* at[64];
};

#ifdef __CUDACC__
// Without __grid_constant__, indexing a struct parameter copies it to each thread's local memory.
#define BY_VALUE const __grid_constant__
#define DYNAMIC_SHARED(type, name) \
  extern __shared__ __align__(16) u8 dynamic_shared[]; \
  type* name = reinterpret_cast<type*>(dynamic_shared)
#endif

#define KERNEL extern "C" __global__ void
#define DEVICE static __device__ __forceinline__

template <typename T>
DEVICE T warp_sum(T value) {
  for (int distance = 16; distance > 0; distance >>= 1) {
    value += __shfl_down_sync(0xffffffffu, value, distance);
  }
  return value;
}
