// Enough of CUDA C++ for g++ to compile the kernels: qualifiers, vector types and warp functions.
#pragma once
#pragma GCC system_header

#include "scheduler.h"

#define __global__ __attribute__((used))
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __shared__ thread_local
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#define BY_VALUE const
#define DYNAMIC_SHARED(type, name) type* name = static_cast<type*>(emulator::dynamicShared())

constexpr int warpSize = 32;

#define EMULATED_VECTORS(name, T)                                              \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                           \
  struct name##3 { T x, y, z; };                                               \
  struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                   \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }           \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
EMULATED_VECTORS(char, signed char)
EMULATED_VECTORS(uchar, unsigned char)
EMULATED_VECTORS(short, short)
EMULATED_VECTORS(ushort, unsigned short)
EMULATED_VECTORS(int, int)
EMULATED_VECTORS(uint, unsigned)
EMULATED_VECTORS(longlong, long long)
EMULATED_VECTORS(ulonglong, unsigned long long)
EMULATED_VECTORS(float, float)
EMULATED_VECTORS(double, double)

#include "intrinsics.h"

namespace emulator {

template <typename T>
WarpValues exchangeValue(unsigned mask, T value) {
  static_assert(sizeof(T) <= 8);
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return exchange(mask, bits);
}

// What comes from a lane that did not take part is undefined on a GPU, and poison here.
template <typename T>
T shuffle(unsigned mask, T value, int source) {
  WarpValues warp = exchangeValue(mask, value);
  unsigned long long bits = warp.lanes >> source & 1 ? warp.ofLane[source] : 0xcbcbcbcbcbcbcbcb;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T, typename Combine>
T reduce(unsigned mask, T value, Combine combine) {
  WarpValues warp = exchangeValue(mask, value);
  for (int other = 0; other < 32; other++) {
    if (warp.lanes >> other & 1 && other != lane()) value = combine(value, T(warp.ofLane[other]));
  }
  return value;
}

// Each argument lies in a slot of its own, in which a kernel's parameter finds its value.
constexpr int SLOT_BYTES = 4096;

template <int... Index>
struct Indices {};

template <auto Kernel, typename... Parameters, int... Index>
const char* run(void (*)(Parameters...), Indices<Index...>, const char* slots, const int* shape) {
  auto thread = [](const char* from) {
    Kernel(*reinterpret_cast<const Parameters*>(from + Index * SLOT_BYTES)...);
  };
  return launch(thread, slots, shape);
}

template <auto Kernel, typename... Parameters>
const char* run(void (*kernel)(Parameters...), const char* slots, const int* shape) {
  return run<Kernel>(kernel, Indices<__integer_pack(int(sizeof...(Parameters)))...>(), slots, shape);
}

template <typename... Parameters>
int parameterSizes(void (*)(Parameters...), int* sizes) {
  ((*sizes++ = sizeof(Parameters)), ...);
  return sizeof...(Parameters);
}

}  // namespace emulator

inline void __syncthreads() { emulator::barrier(false); }
inline int __syncthreads_count(int vote) { return emulator::barrier(vote).yes; }
inline int __syncthreads_or(int vote) { return emulator::barrier(vote).yes > 0; }
inline int __syncthreads_and(int vote) { return emulator::barrier(!vote).yes == 0; }
inline void __syncwarp(unsigned mask = ~0u) { emulator::exchange(mask, 0); }
inline unsigned __activemask() { return emulator::convergedLanes(); }
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __trap() { emulator::fail("trap"); }

template <typename T>
auto __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  return emulator::shuffle(mask, +value, (emulator::lane() & -width) + (source & (width - 1)));
}

template <typename T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  int lane = emulator::lane();
  return emulator::shuffle(mask, +value, lane % width + delta < width ? lane + delta : lane);
}

template <typename T>
auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  int lane = emulator::lane();
  return emulator::shuffle(mask, +value, lane % width >= delta ? lane - delta : lane);
}

template <typename T>
auto __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32) {
  int lane = emulator::lane();
  return emulator::shuffle(mask, +value, (lane ^ flip) / width > lane / width ? lane : lane ^ flip);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  unsigned own = unsigned(vote != 0) << emulator::lane();
  return emulator::reduce(mask, own, [](unsigned a, unsigned b) { return a | b; });
}

inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

template <typename T>
unsigned __match_any_sync(unsigned mask, T value) {
  emulator::WarpValues warp = emulator::exchangeValue(mask, value);
  unsigned same = 0;
  for (int other = 0; other < 32; other++) {
    same |= unsigned(warp.ofLane[other] == warp.ofLane[emulator::lane()]) << other;
  }
  return same & warp.lanes;
}
