// CUDA's math functions and scalar intrinsics. The math is the host's C library, whose errors are not CUDA's.
#pragma once

#define MATH1(name)                                               \
  inline double name(double x) { return __builtin_##name(x); }    \
  inline float name(float x) { return __builtin_##name##f(x); }   \
  inline float name##f(float x) { return __builtin_##name##f(x); }
#define MATH2(name)                                                           \
  inline double name(double x, double y) { return __builtin_##name(x, y); }   \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); }   \
  inline float name##f(float x, float y) { return __builtin_##name##f(x, y); }
MATH1(fabs) MATH1(sqrt) MATH1(cbrt) MATH1(floor) MATH1(ceil) MATH1(trunc) MATH1(round) MATH1(rint) MATH1(nearbyint)
MATH1(exp) MATH1(exp2) MATH1(exp10) MATH1(expm1) MATH1(log) MATH1(log2) MATH1(log10) MATH1(log1p) MATH1(logb)
MATH1(sin) MATH1(cos) MATH1(tan) MATH1(asin) MATH1(acos) MATH1(atan)
MATH1(sinh) MATH1(cosh) MATH1(tanh) MATH1(asinh) MATH1(acosh) MATH1(atanh)
MATH1(erf) MATH1(erfc) MATH1(tgamma) MATH1(lgamma)
MATH2(pow) MATH2(atan2) MATH2(hypot) MATH2(fmod) MATH2(remainder) MATH2(copysign) MATH2(nextafter)
MATH2(fmin) MATH2(fmax) MATH2(fdim)
#undef MATH1
#undef MATH2

#define FLOATS(T, f, p)                                                      \
  inline T fma(T x, T y, T z) { return __builtin_fma##f(x, y, z); }          \
  inline T __fma##f##_rn(T x, T y, T z) { return fma(x, y, z); }             \
  inline T ldexp(T x, int n) { return __builtin_ldexp##f(x, n); }            \
  inline T frexp(T x, int *n) { return __builtin_frexp##f(x, n); }           \
  inline T __##p##add_rn(T x, T y) { return x + y; }                         \
  inline T __##p##sub_rn(T x, T y) { return x - y; }                         \
  inline T __##p##mul_rn(T x, T y) { return x * y; }                         \
  inline T __##p##div_rn(T x, T y) { return x / y; }                         \
  inline T __##p##sqrt_rn(T x) { return sqrt(x); }                           \
  inline T min(T x, T y) { return fmin(x, y); }                              \
  inline T max(T x, T y) { return fmax(x, y); }                              \
  inline bool isnan(T x) { return x != x; }                                  \
  inline bool isinf(T x) { return __builtin_isinf(x); }                      \
  inline bool isfinite(T x) { return __builtin_isfinite(x); }                \
  inline bool signbit(T x) { return __builtin_signbit(x); }
FLOATS(float, f, f) FLOATS(double, , d)
#undef FLOATS
inline float fmaf(float x, float y, float z) { return fma(x, y, z); }
inline float ldexpf(float x, int n) { return ldexp(x, n); }

#define INTEGERS(T)                                \
  inline T min(T x, T y) { return x < y ? x : y; } \
  inline T max(T x, T y) { return x > y ? x : y; }
INTEGERS(int) INTEGERS(unsigned) INTEGERS(long long) INTEGERS(unsigned long long)
#undef INTEGERS
inline int abs(int x) { return x < 0 ? -x : x; }
inline long long llabs(long long x) { return x < 0 ? -x : x; }

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
inline int __mulhi(int x, int y) { return (long long)x * y >> 32; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }
inline long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }

inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int i = 0; i < 64; i++) reversed = reversed << 1 | (x >> i & 1);
  return reversed;
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  unsigned long long bytes = (unsigned long long)y << 32 | x;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= unsigned(bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

namespace emu {
inline float flush(float x) { return fabs(x) < 0x1p-126f ? copysign(0.0f, x) : x; }
}  // namespace emu
