// Kernels for the tests of the runtime.

struct TestRow {
  int *data;
  long long length, capacity;
};

__device__ long long test_index() { return (long long)blockIdx.x * blockDim.x + threadIdx.x; }

// to[i*stride] = from[i*stride] + 1
extern "C" __global__ void test_successor(int *to, const int *from, long long n, long long stride) {
  if (test_index() < n) to[test_index() * stride] = from[test_index() * stride] + 1;
}

// The same, but a negative element fails a check.
extern "C" __global__ void test_checked(unsigned long long *failure, int *x, long long n) {
  if (test_index() >= n) return;
  if (x[test_index()] < 0) *failure = 1;
  x[test_index()]++;
}

// Adds each row of `from` to that of `to`, and notes which are nil.
extern "C" __global__ void test_add_rows(const TestRow *to, const TestRow *from, long long n, bool *is_nil) {
  long long i = test_index();
  if (i >= n) return;
  is_nil[i] = to[i].data == nullptr;
  for (long long j = 0; j < to[i].length; j++) to[i].data[j] += from[i].data[j];
}

extern "C" __global__ void test_scalars(double *sum, signed char a, float b, bool c, double d) {
  if (test_index() == 0) *sum = a + b + c + d;
}

extern "C" __global__ void test_store(char *to, unsigned long long word, int size) {
  if (test_index() < size) to[test_index()] = word >> 8 * test_index();
}
