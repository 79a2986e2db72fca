// CUDA's arithmetic intrinsics and atomics. Transcendental functions are the C library's, so their
// last bits may differ from a GPU's.
#pragma once
#pragma GCC system_header

#define EMULATED_MATH_1(name)                                           \
  inline float name##f(float x) { return __builtin_##name##f(x); }      \
  inline float name(float x) { return __builtin_##name##f(x); }         \
  inline double name(double x) { return __builtin_##name(x); }
#define EMULATED_MATH_2(name)                                                  \
  inline float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); }    \
  inline double name(double x, double y) { return __builtin_##name(x, y); }    \
  inline double name(double x, float y) { return __builtin_##name(x, y); }     \
  inline double name(float x, double y) { return __builtin_##name(x, y); }
EMULATED_MATH_1(sqrt) EMULATED_MATH_1(cbrt) EMULATED_MATH_1(fabs) EMULATED_MATH_1(floor)
EMULATED_MATH_1(ceil) EMULATED_MATH_1(trunc) EMULATED_MATH_1(round) EMULATED_MATH_1(rint)
EMULATED_MATH_1(nearbyint) EMULATED_MATH_1(exp) EMULATED_MATH_1(exp2) EMULATED_MATH_1(exp10)
EMULATED_MATH_1(expm1) EMULATED_MATH_1(log) EMULATED_MATH_1(log2) EMULATED_MATH_1(log10)
EMULATED_MATH_1(log1p) EMULATED_MATH_1(sin) EMULATED_MATH_1(cos) EMULATED_MATH_1(tan)
EMULATED_MATH_1(asin) EMULATED_MATH_1(acos) EMULATED_MATH_1(atan) EMULATED_MATH_1(tanh)
EMULATED_MATH_2(pow) EMULATED_MATH_2(fmin) EMULATED_MATH_2(fmax) EMULATED_MATH_2(fmod)
EMULATED_MATH_2(atan2) EMULATED_MATH_2(hypot) EMULATED_MATH_2(copysign)

inline float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline float ldexpf(float x, int exponent) { return __builtin_ldexpf(x, exponent); }
inline double ldexp(double x, int exponent) { return __builtin_ldexp(x, exponent); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline long lrintf(float x) { return __builtin_lrintf(x); }
inline long lrint(double x) { return __builtin_lrint(x); }
inline long long llrint(double x) { return __builtin_llrint(x); }
inline long lroundf(float x) { return __builtin_lroundf(x); }
inline long lround(double x) { return __builtin_lround(x); }
inline bool isnan(double x) { return __builtin_isnan(x); }
inline bool isinf(double x) { return __builtin_isinf(x); }
inline bool isfinite(double x) { return __builtin_isfinite(x); }
inline float __expf(float x) { return expf(x); }
inline float __logf(float x) { return logf(x); }
inline float __log2f(float x) { return log2f(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0.f), 1.f); }
inline void* memcpy(void* to, const void* from, unsigned long bytes) {
  return __builtin_memcpy(to, from, bytes);
}
inline void* memset(void* to, int value, unsigned long bytes) {
  return __builtin_memset(to, value, bytes);
}
typedef unsigned long size_t;

// As on a GPU, a NaN loses against a number.
template <typename A, typename B>
auto min(A a, B b) {
  decltype(a + b) x = a, y = b;
  return x < y || y != y ? x : y;
}

template <typename A, typename B>
auto max(A a, B b) {
  decltype(a + b) x = a, y = b;
  return x > y || y != y ? x : y;
}

inline int abs(int x) { return x < 0 ? -x : x; }
inline long abs(long x) { return x < 0 ? -x : x; }
inline long long abs(long long x) { return x < 0 ? -x : x; }
inline long long llabs(long long x) { return abs(x); }
inline float abs(float x) { return fabs(x); }
inline double abs(double x) { return fabs(x); }

#define EMULATED_ROUNDED(prefix, T)                           \
  inline T __##prefix##add_rn(T a, T b) { return a + b; }     \
  inline T __##prefix##sub_rn(T a, T b) { return a - b; }     \
  inline T __##prefix##mul_rn(T a, T b) { return a * b; }     \
  inline T __##prefix##div_rn(T a, T b) { return a / b; }     \
  inline T __##prefix##rcp_rn(T a) { return 1 / a; }          \
  inline T __##prefix##sqrt_rn(T a) { return sqrt(a); }
EMULATED_ROUNDED(f, float)
EMULATED_ROUNDED(d, double)
inline float __fmaf_rn(float a, float b, float c) { return fma(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

namespace emulator {
template <typename T>
T saturate(double whole, T least, T most) {
  return whole != whole ? 0 : whole <= double(least) ? least : whole >= double(most) ? most : T(whole);
}
}  // namespace emulator

#define EMULATED_TO_INTEGER(name, T, least, most)                                          \
  inline T __##name##_rn(double x) { return emulator::saturate<T>(rint(x), least, most); }  \
  inline T __##name##_rz(double x) { return emulator::saturate<T>(trunc(x), least, most); } \
  inline T __##name##_rd(double x) { return emulator::saturate<T>(floor(x), least, most); } \
  inline T __##name##_ru(double x) { return emulator::saturate<T>(ceil(x), least, most); }
#define EMULATED_CONVERSIONS(name, T, least, most)       \
  EMULATED_TO_INTEGER(float2##name, T, least, most)      \
  EMULATED_TO_INTEGER(double2##name, T, least, most)     \
  inline float __##name##2float_rn(T x) { return x; }    \
  inline double __##name##2double_rn(T x) { return x; }
EMULATED_CONVERSIONS(int, int, -__INT_MAX__ - 1, __INT_MAX__)
EMULATED_CONVERSIONS(uint, unsigned, 0, ~0u)
EMULATED_CONVERSIONS(ll, long long, -__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__)
EMULATED_CONVERSIONS(ull, unsigned long long, 0, ~0ull)
inline float __double2float_rn(double x) { return x; }

#define EMULATED_BITS(name, To, From) \
  inline To name(From x) {            \
    To bits;                          \
    memcpy(&bits, &x, sizeof bits);   \
    return bits;                      \
  }
EMULATED_BITS(__float_as_int, int, float)
EMULATED_BITS(__float_as_uint, unsigned, float)
EMULATED_BITS(__int_as_float, float, int)
EMULATED_BITS(__uint_as_float, float, unsigned)
EMULATED_BITS(__double_as_longlong, long long, double)
EMULATED_BITS(__longlong_as_double, double, long long)
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double((long long)high << 32 | unsigned(low));
}

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __mulhi(int a, int b) { return (long long)a * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}
inline unsigned __sad(int a, int b, unsigned sum) { return sum + abs((long long)a - b); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + abs((long long)a - b); }

inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) >> (shift & 31);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) << (shift & 31) >> 32;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned picked = 0;
  for (int i = 0; i < 4; i++) picked |= (bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
  return picked;
}

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;

#define EMULATED_DOT_PRODUCTS(T, Byte, Half)                                            \
  inline T __dp4a(T a, T b, T sum) {                                                    \
    for (int shift = 0; shift < 32; shift += 8) sum += Byte(a >> shift) * Byte(b >> shift); \
    return sum;                                                                         \
  }                                                                                     \
  inline T __dp2a_lo(T a, T b, T sum) {                                                 \
    return sum + Half(a) * Byte(b) + Half(a >> 16) * Byte(b >> 8);                      \
  }                                                                                     \
  inline T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, T(b >> 16), sum); }
EMULATED_DOT_PRODUCTS(int, int8_t, short)
EMULATED_DOT_PRODUCTS(unsigned, uint8_t, uint16_t)

// The expression works on unsigned parts a and b, whose largest value is `most`.
#define EMULATED_PACKED_WIDTH(name, bits, expression)               \
  inline unsigned name(unsigned x, unsigned y) {                    \
    unsigned packed = 0;                                            \
    for (int shift = 0, most = (1 << bits) - 1; shift < 32; shift += bits) { \
      int a = x >> shift & most, b = y >> shift & most;             \
      packed |= unsigned((expression) & most) << shift;             \
    }                                                               \
    return packed;                                                  \
  }
#define EMULATED_PACKED(name, expression) \
  EMULATED_PACKED_WIDTH(name##4, 8, expression) EMULATED_PACKED_WIDTH(name##2, 16, expression)
EMULATED_PACKED(__vadd, a + b)
EMULATED_PACKED(__vsub, a - b)
EMULATED_PACKED(__vaddus, min(a + b, most))
EMULATED_PACKED(__vsubus, max(a - b, 0))
EMULATED_PACKED(__vabsdiffu, abs(a - b))
EMULATED_PACKED(__vavgu, (a + b + 1) >> 1)
EMULATED_PACKED(__vminu, min(a, b))
EMULATED_PACKED(__vmaxu, max(a, b))
EMULATED_PACKED(__vcmpeq, -(a == b))
EMULATED_PACKED(__vcmpgtu, -(a > b))
inline unsigned __vsadu4(unsigned a, unsigned b) { return __dp4a(__vabsdiffu4(a, b), 0x01010101u, 0u); }
inline unsigned __vsadu2(unsigned a, unsigned b) { return __dp2a_lo(__vabsdiffu2(a, b), 0x0101u, 0u); }

#define EMULATED_LOAD(name) template <typename T> T name(const T* address) { return *address; }
EMULATED_LOAD(__ldg) EMULATED_LOAD(__ldcs) EMULATED_LOAD(__ldcg) EMULATED_LOAD(__ldca)
template <typename T> void __stcs(T* address, T value) { *address = value; }
template <typename T> void __stcg(T* address, T value) { *address = value; }

// Only one thread runs at a time, so plain code is atomic.
#define EMULATED_ATOMIC(name, expression) \
  template <typename T, typename V>       \
  T name(T* address, V operand) {         \
    T old = *address, value = operand;    \
    *address = expression;                \
    return old;                           \
  }
EMULATED_ATOMIC(atomicAdd, old + value)
EMULATED_ATOMIC(atomicSub, old - value)
EMULATED_ATOMIC(atomicMin, min(old, value))
EMULATED_ATOMIC(atomicMax, max(old, value))
EMULATED_ATOMIC(atomicAnd, old & value)
EMULATED_ATOMIC(atomicOr, old | value)
EMULATED_ATOMIC(atomicXor, old ^ value)
EMULATED_ATOMIC(atomicExch, value)
EMULATED_ATOMIC(atomicInc, old >= value ? 0 : old + 1)

template <typename T, typename C, typename V>
T atomicCAS(T* address, C expected, V value) {
  T old = *address;
  if (old == T(expected)) *address = value;
  return old;
}
