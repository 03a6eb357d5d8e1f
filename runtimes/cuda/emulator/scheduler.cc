// Runs a grid. Many blocks are resident at once, but only one thread runs at a time. A thread gets a stack of its own
// only when it must wait: one that runs to its end hands its stack to the next lane of its warp.
// The order of blocks, warps and lanes is drawn from CUDAEMU_SEED, so a failure repeats.
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <span>
#include <vector>

#include "thread.h"
#include "wire.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

// Saves the callee-saved x86-64 registers and the stack pointer, and resumes the stack at `to`.
extern "C" void switch_stack(void **from, void *to);
asm(R"(
.pushsection .text
switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  pop %rax
  jmp *%rax
.popsection
)");

namespace emu {
namespace {

constexpr size_t page = 4096, stack_bytes = 128 * page;
constexpr size_t resident_blocks = 64, resident_threads = 16384;  // more blocks than a look-back window spans
constexpr uint64_t jostled_blocks = 96;  // the first blocks of a grid interleave at every chance; the rest only if stuck
constexpr Word poison = 0xa5a5a5a5a5a5a5a5;

struct Thread {
  void *stack_pointer;
  unsigned mask, source;
  Word given;
  Exchanged got;
};

// Each state is a set of lanes. A lane that is in none is running or has exited.
struct Warp {
  unsigned fresh, ready, at_barrier, at_exchange;
  unsigned first;  // the number of its lane 0 in the block
  Thread lanes[32];
  unsigned live() const { return fresh | ready | at_barrier | at_exchange; }
};

struct Block {
  dim3 index;
  int barrier_line;
  unsigned waiting, votes, tally;  // at the barrier: how many threads, how many true; and how many were at the last one
  std::vector<char> saved;         // its shared memory, while another block runs
  Warp warps[max_block_threads / 32];
};

// Returns the end of `size` bytes that lie between guard pages.
char *guarded(size_t size) {
  auto base = (char *)mmap(nullptr, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
  mprotect(base, size, PROT_READ | PROT_WRITE);
  return base + size;
}

uint64_t dice_state = setting("CUDAEMU_SEED", 1);
unsigned dice() { return (dice_state = dice_state * 6364136223846793005 + 1442695040888963407) >> 33; }

Block slots[resident_blocks];
std::vector<void **> idle_stacks;  // their tops
std::span<char> shared;
bool shared_is_used;  // a thread has waited since shared memory was last poisoned

const Kernel *kernel;
const Word *params;
unsigned block_threads, block_warps;
bool jostle;

Block *block;
Warp *warp;
unsigned running;     // the lane
bool descending;      // the order in which lanes take turns
void **new_stack;
void *scheduler_stack;

[[noreturn]] void fail(const char *problem) {
  report(problem);
  _exit(1);
}

dim3 unflatten(uint64_t i, dim3 d) {
  if (i < d.x) return {unsigned(i), 0, 0};
  return {unsigned(i % d.x), unsigned(i / d.x % d.y), unsigned(i / d.x / d.y)};
}

// Makes one lane of a set the running thread, and removes it.
void take(unsigned &lanes) {
  running = descending ? 31 - std::countl_zero(lanes) : std::countr_zero(lanes);
  lanes &= ~(1u << running);
  threadIdx = unflatten(warp->first + running, blockDim);
}

void suspend(unsigned &state) {
  state |= 1u << running;
  shared_is_used = true;
  switch_stack(&warp->lanes[running].stack_pointer, scheduler_stack);
}

void fiber_main() {
  void **stack = new_stack, *abandoned;
  while (warp->fresh) {
    take(warp->fresh);
    kernel->run(params);
  }
  idle_stacks.push_back(stack);
  switch_stack(&abandoned, scheduler_stack);
}

void start_fiber() {
  static unsigned made;  // staggered tops keep the stacks out of one cache set
  if (idle_stacks.empty()) idle_stacks.push_back((void **)(guarded(stack_bytes) - made++ % 61 * 64));
  new_stack = idle_stacks.back();
  idle_stacks.pop_back();
  new_stack[-2] = (void *)fiber_main;  // the frame is six registers, then where to start
  switch_stack(&scheduler_stack, new_stack - 8);
}

// Completes each shuffle or vote that all its live lanes have reached.
void complete_exchanges() {
  for (unsigned pending = warp->at_exchange; pending;) {
    unsigned mask = warp->lanes[std::countr_zero(pending)].mask, arrived = 0, ballot = 0;
    for (unsigned i = 0; i < 32; i++) {
      arrived |= unsigned(warp->lanes[i].mask == mask) << i;
      ballot |= unsigned(warp->lanes[i].given != 0) << i;
    }
    arrived &= pending;
    pending &= ~arrived;
    if (arrived != (mask & warp->live())) continue;
    for (unsigned rest = arrived; rest; rest &= rest - 1) {
      Thread &t = warp->lanes[std::countr_zero(rest)];
      t.got = {arrived >> t.source & 1 ? warp->lanes[t.source].given : poison, ballot & arrived};
    }
    warp->at_exchange &= ~arrived;
    warp->ready |= arrived;
  }
}

// Lets a warp run well ahead of the others, which exposes a missing barrier. Returns whether a lane yielded.
bool run_warp() {
  descending = dice() & 1;
  for (int steps = 0; steps < 16 && (warp->fresh | warp->ready); steps++) {
    unsigned turn = warp->ready;
    warp->ready = 0;
    while (warp->fresh) start_fiber();
    while (turn) {
      take(turn);
      switch_stack(&scheduler_stack, warp->lanes[running].stack_pointer);
    }
    bool yielded = warp->ready;
    complete_exchanges();
    if (yielded) return true;
  }
  return false;
}

void release_barrier() {
  if (block->waiting != block_threads) fail("the threads of a block did not all reach the same barrier, shuffle or vote");
  block->tally = block->votes;
  block->waiting = block->votes = 0;
  for (Warp &w : std::span(block->warps, block_warps)) w.ready = w.at_barrier, w.at_barrier = 0;
}

// Runs the block until it ends or should let another run, and returns whether it ended.
bool run_block() {
  blockIdx = block->index;
  for (int rounds = 0, stalls = 0; rounds < 1024 && stalls < 16; rounds++, stalls++) {
    unsigned live = 0, ready = 0;
    bool yielded = false;
    for (unsigned i = 0, start = dice(); i < block_warps; i++) {
      warp = &block->warps[(start + i) % block_warps];
      yielded |= run_warp();
      live |= warp->live();
      ready |= warp->ready;
    }
    if (!live) return true;
    if (!ready) release_barrier(), stalls = 0;
    if (jostle && dice() % (yielded ? 2 : 8) == 0) break;
  }
  return false;
}

void start_block(dim3 index) {
  block->index = index;
  for (unsigned i = 0; i < block_warps; i++) {
    block->warps[i].first = 32 * i;
    block->warps[i].fresh = ~0u >> (32 - std::min(32u, block_threads - 32 * i));
  }
  if (!shared_is_used) return;
  std::ranges::fill(shared, char(poison));
  shared_is_used = false;
}

void save_shared() { block->saved.assign(shared.begin(), shared.end()); }

void restore_shared() {
  std::ranges::copy(block->saved, shared.begin());
  shared_is_used = true;
}

// Finds the thread-local storage in which `anchor` lies.
void find_shared(char *anchor) {
  auto visit = [](dl_phdr_info *module, size_t, void *anchor) -> int {
    auto start = (char *)module->dlpi_tls_data;
    for (auto &header : std::span(module->dlpi_phdr, module->dlpi_phnum))
      if (header.p_type == PT_TLS && start && start <= anchor && anchor < start + header.p_memsz)
        return shared = {start, header.p_memsz}, true;
    return false;
  };
  if (!dl_iterate_phdr(visit, anchor)) fail("cannot find the shared memory");
}

}  // namespace

unsigned lane() { return running; }
void yield() { suspend(warp->ready); }
bool is_global(const volatile void *address) { return (uint64_t)address >> 40 == device_base >> 40; }

void may_yield() {
  if (dice() % (jostle ? 2 : 64) == 0) yield();
}

unsigned barrier(int line, bool vote) {
  if (block->waiting++ > 0 && line != block->barrier_line) fail("the threads of a block wait at different barriers");
  block->barrier_line = line;
  block->votes += vote;
  suspend(warp->at_barrier);
  return block->tally;
}

Exchanged exchange(unsigned mask, Word value, unsigned source_lane) {
  if (!(mask >> running & 1)) fail("a lane is missing from its own mask");
  Thread &self = warp->lanes[running];
  self.mask = mask, self.given = value, self.source = source_lane;
  suspend(warp->at_exchange);
  return self.got;
}

void report(const char *problem) {
  fprintf(stderr, "emulator: %s in %s, block (%u,%u,%u), thread (%u,%u,%u)\n", problem, kernel ? kernel->name : "no kernel",
          blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
}

void run_grid(const Kernel &k, const Word *words, dim3 grid, dim3 shape) {
  kernel = &k, params = words, gridDim = grid, blockDim = shape;
  block_threads = shape.x * shape.y * shape.z, block_warps = (block_threads + 31) / 32;
  find_shared(k.touch_shared());  // that of every kernel in the module, so only NVRTC can hold each to the limit
  shared_is_used = true;

  constexpr unsigned __int128 stride = 2654435761;  // a prime above any extent, so it visits each block once
  uint64_t blocks = uint64_t(grid.x) * grid.y * grid.z, started = 0, offset = dice();
  std::vector<Block *> vacant, paused;
  for (size_t i = 0; i < std::min(resident_blocks, resident_threads / block_threads); i++) vacant.push_back(&slots[i]);
  while (started < blocks || !paused.empty()) {
    jostle = started < jostled_blocks;
    if (started < blocks && !vacant.empty() && (paused.empty() || dice() % (jostle ? 2 : 2 * paused.size()) == 0)) {
      block = vacant.back();
      vacant.pop_back();
      start_block(unflatten((offset + stride * started++) % blocks, grid));
    } else {
      std::swap(paused[dice() % paused.size()], paused.back());
      block = paused.back();
      paused.pop_back();
      restore_shared();
    }
    if (run_block()) {
      vacant.push_back(block);
    } else {
      save_shared();
      paused.push_back(block);
    }
  }
}

}  // namespace emu
