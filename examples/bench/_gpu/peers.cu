// `peers NAME N` prints the seconds that one call of a peer takes on resident data. As for futgen, that is the median
// of ten by the host's clock, with the wait for the device and the download of any scalar result.
#include <cublas_v2.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <string>
#include <vector>

#define CHECK(call)                                                    \
  do {                                                                 \
    if (int status = (call)) {                                         \
      fprintf(stderr, "peers.cu:%d: error %d\n", __LINE__, status);    \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

template <class T> __global__ void fill(T *x, size_t n, float limit) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned long long bits = (i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    x[i] = T((bits >> 40) * 0x1p-24f * limit);
  }
}

// Returns n random numbers from 0 up to limit, on the device.
template <class T> T *uniform(size_t n, float limit = 1) {
  T *x;
  CHECK(cudaMalloc(&x, n * sizeof(T)));
  fill<<<1024, 256>>>(x, n, limit);
  CHECK(cudaGetLastError());
  return x;
}

template <class Call> double seconds(Call call) {
  std::vector<double> times;
  for (int i = 0; i < 12; i++) {
    auto start = std::chrono::steady_clock::now();
    CHECK(call());
    CHECK(cudaDeviceSynchronize());
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin() + 2, times.end());
  return times[7];
}

// Times a call of CUB, which is first asked how much scratch memory it needs, and downloads `count` results.
template <class T, class Call> double cub_seconds(T *results, size_t count, Call call) {
  size_t size = 0;
  CHECK(call(nullptr, size));
  void *scratch = uniform<char>(size + 1);
  std::vector<T> host(count);
  return seconds([&] {
    CHECK(call(scratch, size));
    return count ? cudaMemcpy(host.data(), results, count * sizeof(T), cudaMemcpyDeviceToHost) : cudaSuccess;
  });
}

struct Product {
  const float *x, *y;
  __host__ __device__ float operator()(int i) const { return x[i] * y[i]; }
};

struct AboveHalf {
  __host__ __device__ bool operator()(float x) const { return x > 0.5f; }
};

double measure(const std::string &name, int n) {
  if (name == "copy") {
    char *to = uniform<char>(n), *from = uniform<char>(n);
    return seconds([&] { return cudaMemcpy(to, from, n, cudaMemcpyDeviceToDevice); });
  }
  if (name == "Dot") {
    auto products = thrust::make_transform_iterator(thrust::make_counting_iterator(0), Product{uniform<float>(n), uniform<float>(n)});
    float *sum = uniform<float>(1);
    return cub_seconds(sum, 1, [&](void *p, size_t &size) { return cub::DeviceReduce::Sum(p, size, products, sum, n); });
  }
  if (name == "PrefixSum") {
    int *to = uniform<int>(n), *from = uniform<int>(n, 8);
    return cub_seconds(to, 0, [&](void *p, size_t &size) { return cub::DeviceScan::InclusiveSum(p, size, from, to, n); });
  }
  if (name == "Filter") {
    float *to = uniform<float>(n), *from = uniform<float>(n);
    int *count = uniform<int>(1);
    return cub_seconds(count, 1, [&](void *p, size_t &size) { return cub::DeviceSelect::If(p, size, from, to, count, n, AboveHalf()); });
  }
  if (name == "Histogram") {
    unsigned char *pixels = uniform<unsigned char>(n, 256);
    int *bins = uniform<int>(256);
    return cub_seconds(bins, 256, [&](void *p, size_t &size) {
      return cub::DeviceHistogram::HistogramEven(p, size, pixels, bins, 257, 0, 256, n);
    });
  }

  cublasHandle_t blas;
  CHECK(cublasCreate(&blas));
  CHECK(cublasSetMathMode(blas, CUBLAS_PEDANTIC_MATH));  // plain float32
  const float one = 1, zero = 0;
  size_t size = name == "Saxpy" ? n : size_t(n) * n;
  float *a = uniform<float>(size), *b = uniform<float>(size), *c = uniform<float>(size);
  if (name == "Saxpy") return seconds([&] { return cublasSaxpy(blas, n, &one, a, 1, b, 1); });
  if (name == "MatVec") return seconds([&] { return cublasSgemv(blas, CUBLAS_OP_T, n, n, &one, a, n, b, 1, &zero, c, 1); });
  if (name == "MatMul")
    return seconds([&] { return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n); });
  fprintf(stderr, "there is no peer for %s\n", name.c_str());
  exit(2);
}

int main(int count, char **arguments) {
  if (count != 3) return fprintf(stderr, "usage: peers NAME N\n"), 2;
  printf("%g\n", measure(arguments[1], atoi(arguments[2])));
}
