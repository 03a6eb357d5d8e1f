// What every generated kernel builds on: Go's arithmetic, and the ways in which threads share a loop.
// It is compiled with --fmad=false. A loop's body is a function that returns false when one of its checks fails.

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
typedef char *ptr;

#define INLINE __device__ __forceinline__

namespace go {

// Bits<T> is the unsigned type in which arithmetic on T wraps around. C++ would promote a narrower one to int.
template <int size> struct Unsigned { typedef u32 type; };
template <> struct Unsigned<8> { typedef u64 type; };
template <class T> using Bits = typename Unsigned<sizeof(T)>::type;

template <class T> INLINE T add(T x, T y) { return (T)((Bits<T>)x + (Bits<T>)y); }
template <class T> INLINE T sub(T x, T y) { return (T)((Bits<T>)x - (Bits<T>)y); }
template <class T> INLINE T mul(T x, T y) { return (T)((Bits<T>)x * (Bits<T>)y); }
template <class T> INLINE T neg(T x) { return sub((T)0, x); }

// The divisor has been checked.
template <class T> INLINE bool is_minus_one(T y) { return (T)-1 < (T)1 && y == (T)-1; }
template <class T> INLINE T div(T x, T y) { return is_minus_one(y) ? neg(x) : (T)(x / y); }
template <class T> INLINE T rem(T x, T y) { return is_minus_one(y) ? (T)0 : (T)(x % y); }

template <class T> INLINE T shl(T x, u64 n) { return n < 8 * sizeof(T) ? (T)((Bits<T>)x << n) : (T)0; }
template <class T> INLINE T shr(T x, u64 n) { return (T)(n < 8 * sizeof(T) ? x >> n : x >> (8 * sizeof(T) - 1) >> 1); }

INLINE u32 bits(f32 x) { return __float_as_uint(x); }
INLINE u64 bits(f64 x) { return (u64)__double_as_longlong(x); }
template <class T> INLINE Bits<T> bits(T x) { return (Bits<T>)x & ~(Bits<T>)0 >> 8 * (sizeof(Bits<T>) - sizeof(T)); }
INLINE f32 float32(u32 x) { return __uint_as_float(x); }
INLINE f64 float64(u64 x) { return __longlong_as_double((i64)x); }
template <class T> INLINE T from_bits(Bits<T> x) { return (T)x; }
template <> INLINE f32 from_bits<f32>(u32 x) { return float32(x); }
template <> INLINE f64 from_bits<f64>(u64 x) { return float64(x); }

template <class T> INLINE T min(T x, T y) { return x < y ? x : y; }
template <class T> INLINE T max(T x, T y) { return y < x ? x : y; }

// A NaN wins, and -0 is less than +0.
template <class F> INLINE F least(F x, F y) { return x == y ? from_bits<F>(bits(x) | bits(y)) : x < y || x != x ? x : y; }
template <class F> INLINE F greatest(F x, F y) { return x == y ? from_bits<F>(bits(x) & bits(y)) : y < x || x != x ? x : y; }
INLINE f64 min(f64 x, f64 y) { return least(x, y); }
INLINE f64 max(f64 x, f64 y) { return greatest(x, y); }
#if __CUDA_ARCH__ >= 800
INLINE f32 min(f32 x, f32 y) { asm("min.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(y)); return x; }
INLINE f32 max(f32 x, f32 y) { asm("max.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(y)); return x; }
#else
INLINE f32 min(f32 x, f32 y) { return least(x, y); }
INLINE f32 max(f32 x, f32 y) { return greatest(x, y); }
#endif

// Go leaves a conversion that is out of range to the host's architecture.
#ifdef GO_SATURATES
template <class F> INLINE i32 int32(F x) { return x != x ? 0 : x >= (F)0x1p31 ? 0x7fffffff : x <= (F)-0x1p31 ? (i32)(1u << 31) : (i32)x; }
template <class F> INLINE i64 int64(F x) { return x != x ? 0 : x >= (F)0x1p63 ? (i64)(~0ull >> 1) : x <= (F)-0x1p63 ? (i64)(1ull << 63) : (i64)x; }
template <class F> INLINE u32 uint32(F x) { return x >= (F)0x1p32 ? ~0u : x > 0 ? (u32)x : 0; }
template <class F> INLINE u64 uint64(F x) { return x >= (F)0x1p64 ? ~0ull : x > 0 ? (u64)x : 0; }
#else
template <class F> INLINE i32 int32(F x) { return x > (F)-0x1p31 && x < (F)0x1p31 ? (i32)x : (i32)(1u << 31); }
template <class F> INLINE i64 int64(F x) { return x > (F)-0x1p63 && x < (F)0x1p63 ? (i64)x : (i64)(1ull << 63); }
template <class F> INLINE u32 uint32(F x) { return (u32)int64(x); }
template <class F> INLINE u64 uint64(F x) { return x < (F)0x1p63 ? (u64)int64(x) : (u64)int64(x - (F)0x1p63) | 1ull << 63; }
#endif

// A pointer is never made from an integer: the compiler would no longer know that it is to global memory.
template <class T> INLINE T &at(ptr base, i64 offset) { return *(T *)(base + offset); }

// The pointer for a slice that starts offset bytes into the size bytes at p. It never points past the end.
INLINE ptr offset(ptr p, i64 size, i64 offset, i64 capacity) {
  return capacity <= 0 || offset <= 0 || offset >= size || !p ? p : &at<char>(p, offset);
}

}  // namespace go

namespace gpu {

constexpr int THREADS = 256, WARPS = THREADS / 32;

INLINE bool fail(u64 *failure) {
  *(volatile u64 *)failure = 1;
  return false;
}

// Whether a check has failed, in this kernel or before it. The threads of a block agree.
INLINE bool failed(u64 *failure) { return __syncthreads_or(threadIdx.x == 0 && *(volatile u64 *)failure != 0); }

INLINE i64 thread() { return (i64)blockIdx.x * THREADS + threadIdx.x; }
INLINE i64 threads() { return (i64)gridDim.x * THREADS; }

// The number of iterations of a loop.
INLINE i64 trips(i64 lo, i64 hi) { return lo < hi ? go::sub(hi, lo) : 0; }

// The number of groups of a size that hold n things.
INLINE i64 groups(u64 n, int size) { return n / size + (n % size != 0); }

// Takes the digit of one loop off an item of a grid that several share. An empty loop has one digit too.
INLINE i64 digit(i64 &item, i64 trips) {
  u64 whole = item, base = trips > 1 ? trips : 1;
  item = (whole | base) >> 32 ? whole / base : (u32)whole / (u32)base;
  return whole - item * base;
}

// Applies move to each 32 bits of a value.
template <class T, class Move> INLINE T by_words(T x, Move move) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &x, sizeof x);
#pragma unroll
  for (u32 &word : words) word = move(word);
  memcpy(&x, words, sizeof x);
  return x;
}

// Reads what another block has published.
template <class T> INLINE T peek(const void *from) {
  u32 words[(sizeof(T) + 3) / 4];
#pragma unroll
  for (unsigned k = 0; k < sizeof words / 4; k++) words[k] = ((const volatile u32 *)from)[k];
  T x;
  memcpy(&x, words, sizeof x);
  return x;
}

// A Team is the threads that run one iteration of a grid: a power of two of them up to a warp, or a whole block.
// They all compute what stands directly in that iteration, and share the loops inside it.
struct Team {
  int width, lane;
  u32 mask;

  INLINE Team(i64 threads) : width((int)threads), lane(threadIdx.x & (width - 1)) {
    mask = width >= 32 ? ~0u : ((1u << width) - 1) << (threadIdx.x % 32 - lane);
  }

  INLINE bool leads() const { return lane == 0; }
  INLINE i64 number() const { return thread() >> (__ffsll(width) - 1); }
  INLINE i64 count() const { return threads() >> (__ffsll(width) - 1); }

  INLINE void sync() const {
    if (width == THREADS) __syncthreads();
    else if (width > 1) __syncwarp(mask);
  }

  INLINE bool all(bool ok) const {
    if (width == THREADS) return !__syncthreads_or(!ok);
    return width == 1 ? ok : (__ballot_sync(mask, !ok) & mask) == 0;
  }

  // The value of the thread that lies delta places on, within the warp's part of the team.
  template <class T> INLINE T shifted(T x, int delta) const {
    int span = width < 32 ? width : 32, self = threadIdx.x % 32, to = (lane & 31) + delta;
    return by_words(x, [&](u32 word) { return __shfl_sync(mask, word, to >= 0 && to < span ? self + delta : self); });
  }

  // Combines the values of all the threads, in their order, for each of them.
  template <class T, class Combine> INLINE T reduce(T x, Combine combine) const {
    if (width == 1) return x;
    for (int distance = 1; distance < width && distance < 32; distance *= 2) x = combine(x, shifted(x, distance));
    if (width < THREADS) return shifted(x, -lane);
    __shared__ T totals[WARPS];
    __syncthreads();
    if (lane % 32 == 0) totals[lane / 32] = x;
    __syncthreads();
    x = totals[0];
    for (int warp = 1; warp < WARPS; warp++) x = combine(x, totals[warp]);
    return x;
  }

  // Returns running combined with the values of the threads before this one, and combines them all into running.
  template <class T, class Combine> INLINE T prefix(T &running, T x, Combine combine) const {
    int span = width < 32 ? width : 32, place = lane & 31;
    for (int distance = 1; distance < span; distance *= 2) {
      T earlier = shifted(x, -distance);
      if (place >= distance) x = combine(earlier, x);
    }
    T previous = shifted(x, -1), before = running;
    if (width < THREADS) {
      running = combine(running, shifted(x, span - 1 - place));
    } else {
      __shared__ T totals[WARPS];
      __syncthreads();
      if (place == 31) totals[lane / 32] = x;
      __syncthreads();
      for (int warp = 0; warp < WARPS; warp++) {
        if (warp == lane / 32) before = running;
        running = combine(running, totals[warp]);
      }
    }
    return place > 0 ? combine(before, previous) : before;
  }

  template <class Body> INLINE bool each(u64 n, Body body) const {
    bool ok = true;
    for (u64 k = lane; ok && k < n; k += width) ok = body(k);
    return ok;
  }

  // Folds a loop into total with an operator that commutes.
  template <class T, class Combine, class Body> INLINE bool fold(u64 n, T &total, T neutral, Combine combine, Body body) const {
    T own = width == 1 ? total : neutral;
    bool ok = each(n, [&](i64 i) { return body(i, own); });
    total = width == 1 ? own : combine(total, reduce(own, combine));
    return ok;
  }

  // The same for an operator that does not.
  template <class T, class Combine, class Body> INLINE bool fold_in_order(u64 n, T &total, T neutral, Combine combine, Body body) const {
    bool ok = true;
    for (u64 round = 0; round < n; round += width) {
      T own = width == 1 ? total : neutral;
      if (ok && round + lane < n) ok = body(round + lane, own);
      total = width == 1 ? own : combine(total, reduce(own, combine));
    }
    return ok;
  }

  // Runs a loop whose body reads its accumulators. terms is the body without its stores.
  template <class T, class Combine, class Terms, class Body>
  INLINE bool scan(u64 n, T &total, T neutral, Combine combine, Terms terms, Body body) const {
    if (width == 1) return each(n, [&](i64 i) { return body(i, total); });
    bool ok = true;
    for (u64 round = 0; round < n; round += width) {
      T own = neutral;
      if (ok && round + lane < n) ok = terms(round + lane, own);
      own = prefix(total, own, combine);
      if (ok && round + lane < n) ok = body(round + lane, own);
    }
    return ok;
  }

  // Clears memory that is the team's own.
  INLINE ptr zeroed(ptr p, i64 size) const {
    sync();
    for (i64 k = lane; k < size; k += width) p[k] = 0;
    sync();
    return p;
  }
};

// Deals the items of a grid to its teams.
template <class Body> INLINE void each(Team team, i64 items, Body body) {
  for (i64 item = team.number(); item < items && body(item); item += team.count()) {}
}

// Combines into total what the threads of all blocks hold, in their order. It returns true in the one thread that
// then has it: the first of the block that finishes last.
template <class T, class Combine> INLINE bool gather(ptr state, T own, T &total, T neutral, Combine combine) {
  Team block(THREADS);
  T *outcomes = (T *)(state + 8);
  constexpr int STRIDE = (sizeof(T) + 7) / 8 * 8;
  own = block.reduce(own, combine);
  bool last = false;
  if (block.leads()) {
    go::at<T>((ptr)outcomes, (i64)blockIdx.x * STRIDE) = own;
    __threadfence();
    last = atomicAdd((u32 *)state, 1u) == gridDim.x - 1;
  }
  if (!__syncthreads_or(last)) return false;
  __threadfence();
  u32 share = (gridDim.x + THREADS - 1) / THREADS;
  own = neutral;
  for (u32 k = block.lane * share; k < (block.lane + 1) * share && k < gridDim.x; k++) own = combine(own, peek<T>((ptr)outcomes + k * STRIDE));
  total = combine(total, block.reduce(own, combine));
  return block.leads();
}

template <class T, class Combine, class Body> INLINE bool fold(Team team, i64 items, ptr state, T &total, T neutral, Combine combine, Body body) {
  T own = neutral;
  each(team, items, [&](i64 item) { return body(item, own); });
  return gather(state, team.leads() ? own : neutral, total, neutral, combine);
}

// Each warp takes a run of consecutive items, 32 at a time.
template <class T, class Combine, class Body> INLINE bool fold_in_order(i64 items, ptr state, T &total, T neutral, Combine combine, Body body) {
  Team warp(32);
  i64 share = (items / warp.count() + 32) / 32 * 32, first = warp.number() * share;
  T own = neutral;
  warp.fold_in_order(trips(first, go::min(first + share, items)), own, neutral, combine, [&](i64 k, T &own) { return body(first + k, own); });
  return gather(state, warp.leads() ? own : neutral, total, neutral, combine);
}

// What a tile of a scan publishes: first its own total, and then that of all the tiles up to it. Each 32 bits of the
// value share a word with the state, so a reader needs no fence: if the states agree, the parts belong together.
enum State : u32 { EMPTY, HAS_TOTAL, HAS_PREFIX };
template <class T> struct Tile {
  static constexpr int PARTS = (sizeof(T) + 3) / 4;
  volatile u64 words[PARTS];

  INLINE void publish(State state, T value) {
    u32 parts[PARTS] = {};
    memcpy(parts, &value, sizeof value);
#pragma unroll
    for (int k = 0; k < PARTS; k++) words[k] = (u64)state << 32 | parts[k];
  }

  INLINE State read(T &value) const {
    u32 parts[PARTS], state = EMPTY;
#pragma unroll
    for (int k = 0; k < PARTS; k++) {
      u64 word = words[k];
      parts[k] = (u32)word;
      state = k == 0 || word >> 32 == state ? word >> 32 : EMPTY;
    }
    memcpy(&value, parts, sizeof value);
    return (State)state;
  }
};

// A warp combines the tiles before one, back to the nearest that knows its prefix, or else to start.
// Tiles finish no faster than a window for each trip to memory, so each lane takes a run of them if they are small.
template <class T, class Combine> INLINE T look_back(const Tile<T> *tiles, i64 tile, T start, T neutral, Combine combine) {
  constexpr int RUN = sizeof(T) <= 8 ? 4 : 1;
  Team warp(32);
  T before = neutral;
  for (i64 first = tile - (32 - warp.lane) * RUN;;) {
    T values[RUN], own = neutral;
    State states[RUN];
#pragma unroll
    for (int k = 0; k < RUN; k++) {
      values[k] = start;
      states[k] = first + k < 0 ? HAS_PREFIX : tiles[first + k].read(values[k]);
    }
    bool ready = true, complete = false;
#pragma unroll
    for (int k = 0; k < RUN; k++) {
      if (states[k] == HAS_PREFIX) own = values[k], ready = complete = true;
      else if (states[k] == HAS_TOTAL) own = combine(own, values[k]);
      else ready = false;
    }
    const u32 completes = __ballot_sync(~0u, complete);
    const bool covered = completes >> warp.lane > 1;
    if (!warp.all(ready || covered)) continue;
    before = combine(warp.reduce(covered ? neutral : own, combine), before);
    if (completes) return before;
    first -= 32 * RUN;
  }
}

// An Item is a thread's share of a scan. It is whole if it is known to fill its Packs, and they to be aligned.
struct Item {
  i64 nth;
  bool whole;

  INLINE operator i64() const { return nth; }
};

// Runs a thread's items of a tile. Whole ones need no branches, so their loads are all in flight at once.
template <int ROUNDS, class T, class Body> INLINE bool rounds(i64 first, i64 items, bool whole, T (&own)[ROUNDS], Body body) {
  bool ok = true;
  if (whole) {
#pragma unroll
    for (int round = 0; round < ROUNDS; round++) ok = ok && body(Item{first + 32 * round, true}, own[round]);
    return ok;
  }
#pragma unroll
  for (int round = 0; round < ROUNDS; round++)
    if (first + 32 * round < items) ok = ok && body(Item{first + 32 * round, false}, own[round]);
  return ok;
}

// Scans in a single pass, with ROUNDS items for each thread of a tile. A block takes its tile from a counter, so
// every tile that it waits for has started; and it publishes its tile even if a check fails.
// It returns true in the one thread that has the total, which other blocks may still be storing behind.
// The first items, as many as wholes, are whole.
template <int ROUNDS, class T, class Combine, class Terms, class Body>
INLINE bool scan(i64 items, i64 wholes, ptr state, T &total, T neutral, Combine combine, Terms terms, Body body) {
  __shared__ i64 taken;
  __shared__ T totals[WARPS], before_tile;
  Tile<T> *tiles = (Tile<T> *)(state + 8);
  Team warp(32);
  const int place = threadIdx.x / 32;
  const i64 last_tile = go::max(items - 1, 0ll) / (THREADS * ROUNDS);
  for (bool ok = true;;) {
    if (threadIdx.x == 0) taken = atomicAdd((u64 *)state, 1ull);
    __syncthreads();
    const i64 tile = taken, first = (tile * WARPS + place) * 32 * ROUNDS + warp.lane;
    if (tile > last_tile) return false;

    T before[ROUNDS], running = neutral;
    const bool whole = ROUNDS > 1 && (tile + 1) * THREADS * ROUNDS <= wholes;
#pragma unroll
    for (T &own : before) own = neutral;
    ok = ok && rounds(first, items, whole, before, terms);
#pragma unroll
    for (int round = 0; round < ROUNDS; round++) before[round] = warp.prefix(running, before[round], combine);
    if (warp.leads()) totals[place] = running;
    __syncthreads();

    T through = total;
    if (place == 0) {
      T own = warp.reduce(warp.lane < WARPS ? totals[warp.lane] : neutral, combine);
      if (warp.leads()) tiles[tile].publish(HAS_TOTAL, own);
      T earlier = look_back(tiles, tile, total, neutral, combine);
      through = combine(earlier, own);
      if (warp.leads()) before_tile = earlier, tiles[tile].publish(HAS_PREFIX, through);
    }
    __syncthreads();

    running = before_tile;
    for (int w = 0; w < place; w++) running = combine(running, totals[w]);
#pragma unroll
    for (T &own : before) own = combine(running, own);
    ok = ok && rounds(first, items, whole, before, body);
    if (tile == last_tile) return total = through, threadIdx.x == 0;
  }
}

// The operators of histograms.
struct Sum {
  template <class T> INLINE T operator()(T x, T y) const { return go::add(x, y); }
  INLINE f32 operator()(f32 x, f32 y) const { return x + y; }
  INLINE f64 operator()(f64 x, f64 y) const { return x + y; }
};
struct Product {
  template <class T> INLINE T operator()(T x, T y) const { return go::mul(x, y); }
  INLINE f32 operator()(f32 x, f32 y) const { return x * y; }
  INLINE f64 operator()(f64 x, f64 y) const { return x * y; }
};
struct Least { template <class T> INLINE T operator()(T x, T y) const { return go::min(x, y); } };
struct Greatest { template <class T> INLINE T operator()(T x, T y) const { return go::max(x, y); } };
struct And { template <class T> INLINE T operator()(T x, T y) const { return (T)(x & y); } };
struct Or { template <class T> INLINE T operator()(T x, T y) const { return (T)(x | y); } };
struct Xor { template <class T> INLINE T operator()(T x, T y) const { return (T)(x ^ y); } };

// Combines a term into a bin atomically. This form swaps the word around the bin.
template <class Op, class T> INLINE void swap_in(Op op, T &bin, T term) {
  typedef go::Bits<T> Word;
  const int place = (u64)&bin % sizeof(Word), shift = 8 * place;
  Word *word = (Word *)((ptr)&bin - place);
  const Word mask = ~(Word)0 >> 8 * (sizeof(Word) - sizeof(T));
  for (Word seen = *(volatile Word *)word, expected;;) {
    expected = seen;
    Word wanted = (seen & ~(mask << shift)) | go::bits(op(go::from_bits<T>(seen >> shift & mask), term)) << shift;
    if (wanted == expected || (seen = atomicCAS(word, expected, wanted)) == expected) return;
  }
}
template <class Op, class T> INLINE void update(Op op, T &bin, T term) { swap_in(op, bin, term); }
INLINE void update(Sum, i32 &bin, i32 term) { atomicAdd((u32 *)&bin, (u32)term); }
INLINE void update(Sum, u32 &bin, u32 term) { atomicAdd(&bin, term); }
INLINE void update(Sum, i64 &bin, i64 term) { atomicAdd((u64 *)&bin, (u64)term); }
INLINE void update(Sum, u64 &bin, u64 term) { atomicAdd(&bin, term); }
INLINE void update(Sum, f64 &bin, f64 term) { atomicAdd(&bin, term); }
INLINE void update(Least, i32 &bin, i32 term) { atomicMin(&bin, term); }
INLINE void update(Least, i64 &bin, i64 term) { atomicMin(&bin, term); }
INLINE void update(Greatest, i32 &bin, i32 term) { atomicMax(&bin, term); }
INLINE void update(Greatest, i64 &bin, i64 term) { atomicMax(&bin, term); }

// The instruction flushes denormals. Beside a term this large, a bin that is one is lost anyway, and the sum is never one.
INLINE void update(Sum op, f32 &bin, f32 term) {
  if (fabsf(term) >= 0x1p-100f) atomicAdd(&bin, term);
  else swap_in(op, bin, term);
}

// Cells are bins in shared memory.
template <class T, class Op> struct Cells {
  T *cells;

  INLINE Cells(T *room, int) : cells(room) {}
  INLINE T get(int k) const { return cells[k]; }
  INLINE void set(int k, T value) const { cells[k] = value; }
  INLINE void fold(int k, T term) const { update(Op(), cells[k], term); }
};

// Sums of 64 bits are quicker by halves. The high ones seldom change, so they lie apart and leave all banks to the low.
template <class T> struct Halves {
  u32 *lows, *highs;

  INLINE Halves(T *room, int count) : lows((u32 *)room), highs(lows + count) {}
  INLINE T get(int k) const { return (u64)highs[k] << 32 | lows[k]; }
  INLINE void set(int k, u64 value) const { lows[k] = (u32)value, highs[k] = value >> 32; }
  INLINE void fold(int k, u64 term) const {
    const u32 low = (u32)term, high = (u32)(term >> 32) + (atomicAdd(&lows[k], low) + low < low);
    if (high != 0) atomicAdd(&highs[k], high);
  }
};
template <> struct Cells<i64, Sum> : Halves<i64> { using Halves::Halves; };
template <> struct Cells<u64, Sum> : Halves<u64> { using Halves::Halves; };

// Bins is a histogram of size bytes at base. If it fits in the room that a block has in shared memory, the block
// updates copies there, and merges at its end the bins that it has changed. There is a copy for each lane of a warp, or
// as many as fit. They are interleaved, so that lanes meet neither in a bin nor in a bank.
template <class T, class Op> struct Bins {
  ptr base;
  Cells<T, Op> cells;
  T neutral;
  int slots, copies;  // there are no slots if it does not fit

  template <int N> INLINE Bins(T (&room)[N], ptr base, i64 size, T neutral)
      : base(base), cells(room, N), neutral(neutral), slots(size <= (i64)sizeof room ? size / sizeof(T) : 0), copies(32) {
    while (slots * copies > N) copies /= 2;
    for (int k = threadIdx.x; k < slots * copies; k += THREADS) cells.set(k, neutral);
    __syncthreads();
  }

  INLINE void fold(i64 offset, T term) const {
    if (slots > 0) cells.fold((u32)offset / sizeof(T) * copies + (threadIdx.x & (copies - 1)), term);
    else update(Op(), go::at<T>(base, offset), term);
  }

  INLINE void merge() const {
    __syncthreads();
    for (int k = threadIdx.x; k < slots; k += THREADS) {
      T total = neutral;
      for (int copy = 0; copy < copies; copy++) total = Op()(total, cells.get(k * copies + ((k + copy) & (copies - 1))));
      if (go::bits(total) != go::bits(neutral)) update(Op(), go::at<T>(base, k * sizeof(T)), total);
    }
  }
};

// A Pack is the elements of N consecutive iterations. It moves in one access when it is whole and aligned.
template <class T, int N> struct alignas(N * sizeof(T)) Pack {
  T lanes[N];

  INLINE T &operator[](int lane) { return lanes[lane]; }

  static INLINE bool aligned(const T &first) { return (u64)&first % sizeof(Pack) == 0; }

  INLINE void load(const T &first, i64 count, bool whole = false) {
    if (whole || (count >= N && aligned(first))) return void(*this = *(const Pack *)&first);
#pragma unroll
    for (int k = 0; k < N; k++) lanes[k] = k < count ? (&first)[k] : T();
  }

  INLINE void store(T &first, i64 count, bool whole = false) const {
    if (whole || (count >= N && aligned(first))) return void(*(Pack *)&first = *this);
#pragma unroll
    for (int k = 0; k < N; k++)
      if (k < count) (&first)[k] = lanes[k];
  }
};

// A Store is one that is held back.
template <class T> struct Store {
  T *to, value;
};

// Runs N iterations from first, and then makes their stores. Until then the compiler is free to move and merge their loads.
template <int N, class Body, class... T> INLINE void unrolled(i64 first, Body body, Store<T>... stores) {
  body(first, stores...);
  if constexpr (N > 1) unrolled<N - 1>(first + 1, body, stores...);
  ((*stores.to = stores.value), ...);
}

// Runs the nth group of N iterations of a loop. The last may be short.
template <int N, class Body, class... T> INLINE void run(i64 nth, i64 trips, Body body, Store<T>... stores) {
  if (nth * N + N <= trips) return unrolled<N>(nth * N, body, stores...);
#pragma unroll 1
  for (i64 i = nth * N; i < trips; i++) unrolled<1>(i, body, stores...);
}

// A Panel is DEPTH steps of one side of a matrix product's tile, on their way from an operand to shared memory.
// ALONG_K says that consecutive steps are neighbours in memory, so that consecutive threads should fetch them.
template <class T, int SIDE, int DEPTH, bool ALONG_K> struct Panel {
  static constexpr int SHARE = SIDE * DEPTH / THREADS;
  struct alignas(16) Shared { T at[DEPTH][SIDE + 4]; };  // padded, against bank conflicts
  T held[SHARE] = {};

  static INLINE int line(int n) { return ALONG_K ? (threadIdx.x + n * THREADS) / DEPTH : (threadIdx.x + n * THREADS) % SIDE; }
  static INLINE int step(int n) { return ALONG_K ? (threadIdx.x + n * THREADS) % DEPTH : (threadIdx.x + n * THREADS) / SIDE; }

  template <class Operand> INLINE void fetch(i64 first, i64 lines, i64 k, i64 depth, Operand operand) {
    if (first + SIDE <= lines && k + DEPTH <= depth) {
#pragma unroll
      for (int n = 0; n < SHARE; n++) operand(first + line(n), k + step(n), held[n]);
      return;
    }
#pragma unroll
    for (int n = 0; n < SHARE; n++) {
      held[n] = T();
      if (first + line(n) < lines && k + step(n) < depth) operand(first + line(n), k + step(n), held[n]);
    }
  }

  INLINE void stage(Shared &to) const {
#pragma unroll
    for (int n = 0; n < SHARE; n++) to.at[step(n)][line(n)] = held[n];
  }
};

// Deals the square tiles of some matrices to the blocks. An empty matrix has one too.
template <int SIDE, class Body> INLINE void each_tile(i64 matrices, i64 rows, i64 columns, Body body) {
  const i64 down = (go::max(rows, 1ll) + SIDE - 1) / SIDE, across = (go::max(columns, 1ll) + SIDE - 1) / SIDE;
  for (i64 tile = blockIdx.x; tile < matrices * down * across; tile += gridDim.x) {
    i64 matrix = tile;
    const i64 edge = digit(matrix, across) * SIDE, top = digit(matrix, down) * SIDE;
    body(matrix, top, edge);
  }
}

// Runs the tile of a matrix product that starts at top and edge. Each of its 16 by 16 threads keeps PER by PER totals in
// registers. Each total takes its steps in order. After a failed check the totals are wrong, and nobody uses them.
template <int PER, class T, class L, bool LEFT_ALONG_K, class R, bool RIGHT_ALONG_K, class Start, class Left, class Right, class Step, class Finish>
INLINE void product(i64 top, i64 edge, i64 rows, i64 columns, i64 depth, Start start, Left left, Right right, Step step, Finish finish) {
  constexpr int SIDE = 16 * PER, DEPTH = 8;
  Panel<L, SIDE, DEPTH, LEFT_ALONG_K> lefts;
  Panel<R, SIDE, DEPTH, RIGHT_ALONG_K> rights;
  __shared__ typename decltype(lefts)::Shared left_tiles[2];  // one is filled while the other is read
  __shared__ typename decltype(rights)::Shared right_tiles[2];
  // A thread's lines come in runs of four, which it reads from shared memory at once.
  auto row = [](int m) { return m / 4 * 64 + (int)threadIdx.x / 16 * 4 + m % 4; };
  auto column = [](int n) { return n / 4 * 64 + (int)threadIdx.x % 16 * 4 + n % 4; };
  T totals[PER][PER] = {};
#pragma unroll
  for (int m = 0; m < PER; m++)
#pragma unroll
    for (int n = 0; n < PER; n++)
      if (depth > 0 && top + row(m) < rows && edge + column(n) < columns) start(top + row(m), edge + column(n), totals[m][n]);

  auto advance = [&](int turn, int k) {
    L l[PER];
    R r[PER];
#pragma unroll
    for (int m = 0; m < PER; m++) l[m] = left_tiles[turn].at[k][row(m)], r[m] = right_tiles[turn].at[k][column(m)];
#pragma unroll
    for (int m = 0; m < PER; m++)
#pragma unroll
      for (int n = 0; n < PER; n++) totals[m][n] = step(totals[m][n], l[m], r[n]);
  };
  lefts.fetch(top, rows, 0, depth, left), rights.fetch(edge, columns, 0, depth, right);
  lefts.stage(left_tiles[0]), rights.stage(right_tiles[0]);
  __syncthreads();
  int turn = 0;
  i64 done = 0;
  for (; done + DEPTH <= depth; done += DEPTH, turn ^= 1) {
    lefts.fetch(top, rows, done + DEPTH, depth, left), rights.fetch(edge, columns, done + DEPTH, depth, right);
#pragma unroll
    for (int k = 0; k < DEPTH; k++) advance(turn, k);
    lefts.stage(left_tiles[turn ^ 1]), rights.stage(right_tiles[turn ^ 1]);
    __syncthreads();
  }
#pragma unroll 1
  for (int k = 0; k < depth - done; k++) advance(turn, k);
  __syncthreads();

#pragma unroll
  for (int m = 0; m < PER; m++)
#pragma unroll
    for (int n = 0; n < PER; n++)
      if (top + row(m) < go::max(rows, 1ll) && edge + column(n) < go::max(columns, 1ll)) finish(top + row(m), edge + column(n), totals[m][n]);
}

}  // namespace gpu
