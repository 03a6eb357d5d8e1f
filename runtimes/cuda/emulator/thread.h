// What a kernel and the scheduler share. One thread runs at a time, so plain globals suffice.
#pragma once

struct dim3 {
  unsigned x, y, z;
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emu {

using Word = unsigned long long;

// A kernel's static shared memory is the thread-local storage of its module, which the scheduler swaps with the block.
struct Kernel {
  const char *name;
  unsigned max_threads, param_count;
  void (*run)(const Word *params);
  char *(*touch_shared)();
};

struct Exchanged {
  Word value;       // what the source lane gave
  unsigned ballot;  // the lanes that gave anything but zero
};

unsigned lane();
void yield();                           // lets other threads and blocks run
void may_yield();                       // now and then
unsigned barrier(int line, bool vote);  // returns how many voted true
Exchanged exchange(unsigned mask, Word value, unsigned source_lane);
bool is_global(const volatile void *address);

void run_grid(const Kernel &, const Word *params, dim3 grid, dim3 block);
void report(const char *problem);

}  // namespace emu
