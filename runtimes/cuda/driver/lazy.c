//go:build cuda && cgo && linux

// Importing gorgonia.org/cu makes a program need libcuda at start-up and exit if cuInit fails.
// Defining its symbols here instead puts off loading the libraries, and any failure, until first use.
#include <dlfcn.h>
#include <pthread.h>

// Weak, so that several copies of this package link into one program. Hidden, so that the real libraries never see them.
#define OWN __attribute__((weak, visibility("hidden")))

enum { NO_DEVICE = 100, NOT_SUPPORTED = 801, NVRTC_INTERNAL_ERROR = 11 };

struct library {
  pthread_once_t once;
  void (*open)(void);
  int error;  // what a call returns when it cannot be forwarded
  void *handle;
};

static void open_driver(void), open_nvrtc(void);
static struct library driver = {PTHREAD_ONCE_INIT, open_driver, NO_DEVICE};
static struct library nvrtc = {PTHREAD_ONCE_INIT, open_nvrtc, NVRTC_INTERNAL_ERROR};

static void open_driver(void) {
  void *handle = dlopen("libcuda.so.1", RTLD_NOW);
  int (*init)(unsigned) = handle ? dlsym(handle, "cuInit") : 0;
  if (!init || (driver.error = init(0)) != 0) return;
  driver.handle = handle;
  driver.error = NOT_SUPPORTED;
}

static void *find(struct library *library, const char *name, void **cache) {
  void *function = __atomic_load_n(cache, __ATOMIC_ACQUIRE);
  if (function) return function;
  pthread_once(&library->once, library->open);
  if (library->handle) function = dlsym(library->handle, name);
  __atomic_store_n(cache, function, __ATOMIC_RELEASE);
  return function;
}

// A driver cannot load what a later major version of NVRTC compiles.
static void open_nvrtc(void) {
  static void *cache;
  int (*ask)(int *) = find(&driver, "cuDriverGetVersion", &cache), version;
  if (!ask || ask(&version) != 0 || version >= 13000) nvrtc.handle = dlopen("libnvrtc.so.13", RTLD_NOW);
  if (!nvrtc.handle) nvrtc.handle = dlopen("libnvrtc.so.12", RTLD_NOW);
}

OWN int cuInit(unsigned flags) { return 0; }

// None of the functions takes more than 11 words and 2 floats, so on Linux one signature forwards them all.
#define PARAMS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, double x, double y
#define FORWARD(library, name)                                                    \
  OWN int name(PARAMS) {                                                          \
    static void *cache;                                                           \
    int (*target)(PARAMS) = find(&library, #name, &cache);                        \
    return target ? target(a, b, c, d, e, f, g, h, i, j, k, x, y) : library.error; \
  }
#define D(name) FORWARD(driver, name)
#define N(name) FORWARD(nvrtc, name)

// Every symbol that gorgonia.org/cu v0.9.6 and this package need under CUDA 12 or 13, as `nm -D -u` lists them.
D(cuArray3DCreate_v2) D(cuArray3DGetDescriptor_v2) D(cuArrayCreate_v2) D(cuArrayDestroy) D(cuArrayGetDescriptor_v2)
D(cuCtxCreate_v2) D(cuCtxDestroy_v2) D(cuCtxDisablePeerAccess) D(cuCtxEnablePeerAccess) D(cuCtxGetApiVersion)
D(cuCtxGetCacheConfig) D(cuCtxGetCurrent) D(cuCtxGetDevice) D(cuCtxGetFlags) D(cuCtxGetLimit) D(cuCtxGetSharedMemConfig)
D(cuCtxGetStreamPriorityRange) D(cuCtxPopCurrent_v2) D(cuCtxPushCurrent_v2) D(cuCtxResetPersistingL2Cache)
D(cuCtxSetCacheConfig) D(cuCtxSetCurrent) D(cuCtxSetLimit) D(cuCtxSetSharedMemConfig) D(cuCtxSynchronize)
D(cuDeviceCanAccessPeer) D(cuDeviceGet) D(cuDeviceGetAttribute) D(cuDeviceGetCount) D(cuDeviceGetName)
D(cuDeviceGetP2PAttribute) D(cuDeviceGetUuid) D(cuDeviceGetUuid_v2) D(cuDevicePrimaryCtxGetState)
D(cuDevicePrimaryCtxRelease_v2) D(cuDevicePrimaryCtxReset_v2) D(cuDevicePrimaryCtxRetain)
D(cuDevicePrimaryCtxSetFlags_v2) D(cuDeviceTotalMem_v2) D(cuDriverGetVersion) D(cuEventCreate) D(cuEventDestroy_v2)
D(cuEventElapsedTime) D(cuEventElapsedTime_v2) D(cuEventQuery) D(cuEventRecord) D(cuEventSynchronize)
D(cuFuncGetAttribute) D(cuFuncSetCacheConfig) D(cuFuncSetSharedMemConfig)
D(cuGraphAddChildGraphNode) D(cuGraphAddDependencies) D(cuGraphAddEmptyNode) D(cuGraphAddHostNode)
D(cuGraphAddKernelNode_v2) D(cuGraphAddMemcpyNode) D(cuGraphAddMemsetNode) D(cuGraphClone) D(cuGraphCreate)
D(cuGraphDestroy) D(cuGraphDestroyNode) D(cuGraphExecDestroy) D(cuGraphGetEdges) D(cuLaunchKernel) D(cuLinkAddData_v2)
D(cuLinkAddFile_v2) D(cuLinkComplete) D(cuLinkCreate_v2) D(cuLinkDestroy) D(cuMemAdvise) D(cuMemAllocManaged)
D(cuMemAllocPitch_v2) D(cuMemAlloc_v2) D(cuMemFreeHost) D(cuMemFree_v2) D(cuMemGetAddressRange_v2) D(cuMemGetInfo_v2)
D(cuMemPrefetchAsync) D(cuMemcpy) D(cuMemcpy2DAsync_v2) D(cuMemcpy2DUnaligned_v2) D(cuMemcpy2D_v2) D(cuMemcpy3DAsync_v2)
D(cuMemcpy3DPeer) D(cuMemcpy3DPeerAsync) D(cuMemcpy3D_v2) D(cuMemcpyAsync) D(cuMemcpyAtoA_v2) D(cuMemcpyAtoD_v2)
D(cuMemcpyAtoHAsync_v2) D(cuMemcpyAtoH_v2) D(cuMemcpyDtoA_v2) D(cuMemcpyDtoDAsync_v2) D(cuMemcpyDtoD_v2)
D(cuMemcpyDtoHAsync_v2) D(cuMemcpyDtoH_v2) D(cuMemcpyHtoAAsync_v2) D(cuMemcpyHtoA_v2) D(cuMemcpyHtoDAsync_v2)
D(cuMemcpyHtoD_v2) D(cuMemcpyPeer) D(cuMemcpyPeerAsync) D(cuMemsetD16Async) D(cuMemsetD16_v2) D(cuMemsetD2D16Async)
D(cuMemsetD2D16_v2) D(cuMemsetD2D32Async) D(cuMemsetD2D32_v2) D(cuMemsetD2D8Async) D(cuMemsetD2D8_v2)
D(cuMemsetD32Async) D(cuMemsetD32_v2) D(cuMemsetD8Async) D(cuMemsetD8_v2) D(cuModuleGetFunction) D(cuModuleGetGlobal_v2)
D(cuModuleGetSurfRef) D(cuModuleGetTexRef) D(cuModuleLoad) D(cuModuleLoadData) D(cuModuleLoadDataEx)
D(cuModuleLoadFatBinary) D(cuModuleUnload) D(cuOccupancyMaxActiveBlocksPerMultiprocessor)
D(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags) D(cuPointerGetAttribute) D(cuPointerSetAttribute)
D(cuStreamAttachMemAsync) D(cuStreamCreate) D(cuStreamCreateWithPriority) D(cuStreamDestroy_v2) D(cuStreamGetFlags)
D(cuStreamGetPriority) D(cuStreamQuery) D(cuStreamSynchronize) D(cuStreamWaitEvent) D(cuStreamWaitValue32_v2)
D(cuStreamWriteValue32_v2) D(cuSurfRefGetArray) D(cuSurfRefSetArray) D(cuTexRefGetAddressMode) D(cuTexRefGetAddress_v2)
D(cuTexRefGetArray) D(cuTexRefGetBorderColor) D(cuTexRefGetFilterMode) D(cuTexRefGetFlags) D(cuTexRefGetFormat)
D(cuTexRefGetMaxAnisotropy) D(cuTexRefSetAddress2D_v3) D(cuTexRefSetAddressMode) D(cuTexRefSetAddress_v2)
D(cuTexRefSetArray) D(cuTexRefSetBorderColor) D(cuTexRefSetFilterMode) D(cuTexRefSetFlags) D(cuTexRefSetFormat)
D(cuTexRefSetMaxAnisotropy) D(cuTexRefSetMipmapFilterMode) D(cuTexRefSetMipmapLevelBias) D(cuTexRefSetMipmapLevelClamp)
D(cuMemAllocHost_v2)
N(nvrtcAddNameExpression) N(nvrtcCompileProgram) N(nvrtcCreateProgram) N(nvrtcDestroyProgram) N(nvrtcGetCUBIN)
N(nvrtcGetCUBINSize) N(nvrtcGetLoweredName) N(nvrtcGetPTX) N(nvrtcGetPTXSize) N(nvrtcGetProgramLog)
N(nvrtcGetProgramLogSize) N(nvrtcVersion)
