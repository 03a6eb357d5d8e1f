// Put in front of the kernel text, this lets g++ compile it. Like NVRTC, it brings no C library.
#include "arithmetic.h"
#include "thread.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_assume(c) ((c) ? (void)0 : __builtin_trap())
#define __shared__ thread_local
#define __syncthreads() (void)emu::barrier(__LINE__, false)
#define __syncthreads_count(vote) (int)emu::barrier(__LINE__, vote)
#define __syncthreads_or(vote) (int)(emu::barrier(__LINE__, vote) != 0)
#define __syncthreads_and(vote) (int)(emu::barrier(__LINE__, !(vote)) == 0)

constexpr int warpSize = 32;

inline void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) { return __builtin_memcpy(to, from, size); }
inline void *memset(void *to, int byte, __SIZE_TYPE__ size) { return __builtin_memset(to, byte, size); }

namespace emu {

template <class T> Word to_word(T value) {
  Word word = 0;
  __builtin_memcpy(&word, &value, sizeof value);
  return word;
}

template <class T> T from_word(Word word) {
  static_assert(sizeof(T) <= sizeof word, "gorgonia.org/cu passes 8 bytes per kernel parameter");
  T value;
  __builtin_memcpy(&value, &word, sizeof value);
  return value;
}

// Shuffles within groups of `width` lanes. A source outside the group gives the caller its own value.
template <class T> T shuffle(unsigned mask, T value, unsigned source, int width) {
  return from_word<T>(exchange(mask, to_word(value), (source ^ lane()) < unsigned(width) ? source : lane()).value);
}

static char *touch_shared() {
  static thread_local char anchor;
  return &anchor;
}

template <auto kernel> struct Entry;
template <class... Params, void (*kernel)(Params...)> struct Entry<kernel> {
  template <unsigned... i> static void unpack(const Word *words) { kernel(from_word<Params>(words[i])...); }
  static constexpr Kernel describe(const char *name, unsigned max_threads, unsigned = 0) {
    return {name, max_threads, sizeof...(Params), unpack<__integer_pack(unsigned(sizeof...(Params)))...>, touch_shared};
  }
};

}  // namespace emu

// The overloads are CUDA's, so that a type which NVRTC would refuse is refused here.
#define SHUFFLES(T)                                                                                                     \
  inline T __shfl_sync(unsigned m, T v, int l, int w = 32) { return emu::shuffle(m, v, (emu::lane() & -w) | (l & (w - 1)), w); } \
  inline T __shfl_up_sync(unsigned m, T v, unsigned d, int w = 32) { return emu::shuffle(m, v, emu::lane() - d, w); }   \
  inline T __shfl_down_sync(unsigned m, T v, unsigned d, int w = 32) { return emu::shuffle(m, v, emu::lane() + d, w); } \
  inline T __shfl_xor_sync(unsigned m, T v, int b, int w = 32) { return emu::shuffle(m, v, emu::lane() ^ b, w); }
SHUFFLES(int) SHUFFLES(unsigned) SHUFFLES(long long) SHUFFLES(unsigned long long) SHUFFLES(float) SHUFFLES(double)
#undef SHUFFLES

inline unsigned __ballot_sync(unsigned mask, int vote) { return emu::exchange(mask, vote != 0, 0).ballot; }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
inline void __syncwarp(unsigned mask = ~0u) { __ballot_sync(mask, 0); }
inline unsigned __activemask() { return 1u << emu::lane(); }  // CUDA promises no more

inline void __threadfence() { emu::yield(); }
inline void __threadfence_block() { emu::yield(); }
inline void __nanosleep(unsigned) { emu::yield(); }

#define ATOMIC(name, T, updated)   \
  inline T name(T *p, T v) {       \
    emu::may_yield();              \
    T old = *p;                    \
    return *p = updated, old;      \
  }
#define INTEGER_ATOMICS(T)                                                                                    \
  ATOMIC(atomicAdd, T, (unsigned long long)old + v) ATOMIC(atomicExch, T, v) ATOMIC(atomicAnd, T, old & v)    \
  ATOMIC(atomicOr, T, old | v) ATOMIC(atomicXor, T, old ^ v) EXTREME_ATOMICS(T) SWAP_ATOMIC(T)
#define EXTREME_ATOMICS(T) ATOMIC(atomicMin, T, min(old, v)) ATOMIC(atomicMax, T, max(old, v))
#define SWAP_ATOMIC(T)                          \
  inline T atomicCAS(T *p, T expected, T v) {   \
    emu::may_yield();                           \
    T old = *p;                                 \
    return *p = old == expected ? v : old, old; \
  }
INTEGER_ATOMICS(int) INTEGER_ATOMICS(unsigned) INTEGER_ATOMICS(unsigned long long)
EXTREME_ATOMICS(long long) SWAP_ATOMIC(unsigned short)
ATOMIC(atomicSub, int, (unsigned)old - v) ATOMIC(atomicSub, unsigned, old - v) ATOMIC(atomicInc, unsigned, old >= v ? 0 : old + 1)
ATOMIC(atomicExch, float, v) ATOMIC(atomicAdd, double, old + v)
// In global memory, and only there, this one flushes denormals.
ATOMIC(atomicAdd, float, emu::is_global(p) ? emu::flush(emu::flush(old) + emu::flush(v)) : old + v)
#undef ATOMIC
#undef INTEGER_ATOMICS
#undef EXTREME_ATOMICS
#undef SWAP_ATOMIC

template <class T> T __ldg(const T *p) { return *p; }
template <class T> T __ldcg(const T *p) { return *p; }
template <class T> T __ldcs(const T *p) { return *p; }
template <class T> void __stcg(T *p, T v) { *p = v; }
template <class T> void __stcs(T *p, T v) { *p = v; }

// The sanitiser checks these alignments, as the device does.
#define VECTORS(name, T)                                                \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                    \
  struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTORS(char, signed char) VECTORS(uchar, unsigned char) VECTORS(short, short) VECTORS(ushort, unsigned short)
VECTORS(int, int) VECTORS(uint, unsigned) VECTORS(longlong, long long) VECTORS(ulonglong, unsigned long long)
VECTORS(float, float) VECTORS(double, double)
#undef VECTORS
