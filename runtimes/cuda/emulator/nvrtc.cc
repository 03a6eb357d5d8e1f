// A stand-in libnvrtc: the "cubin" it returns is the kernel text, which the device process compiles.
// If CUDAEMU_NVRTC is the path of the real library, that must accept the text too.
#include <dlfcn.h>
#include <nvrtc.h>

#include <cstring>
#include <string>
#include <vector>

#include "wire.h"

struct _nvrtcProgram {
  Image header;
  std::string name, text, log;
};

#define REAL(function) ((decltype(&function))dlsym(library, #function))

static nvrtcResult check_with(const char *path, nvrtcProgram program, int count, const char *const *options) {
  void *library = dlopen(path, RTLD_NOW);
  if (!library) return program->log = dlerror(), NVRTC_ERROR_INTERNAL_ERROR;
  nvrtcProgram real;
  nvrtcResult result = REAL(nvrtcCreateProgram)(&real, program->text.c_str(), program->name.c_str(), 0, nullptr, nullptr);
  if (result != NVRTC_SUCCESS) return result;
  std::vector<const char *> all(options, options + count);
  all.push_back("--no-cache");  // its cache would call into the driver, through tables that the stand-in lacks
  result = REAL(nvrtcCompileProgram)(real, all.size(), all.data());
  size_t size = 0;
  REAL(nvrtcGetProgramLogSize)(real, &size);
  program->log.resize(size);
  REAL(nvrtcGetProgramLog)(real, program->log.data());
  REAL(nvrtcDestroyProgram)(&real);
  return result;
}

// No real version is 0, so a cache never takes these images for real ones, nor unchecked ones for checked.
nvrtcResult nvrtcVersion(int *major, int *minor) {
  *major = 0, *minor = getenv("CUDAEMU_NVRTC") != nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *text, const char *name, int headers,
                               const char *const *, const char *const *) {
  if (headers != 0) return NVRTC_ERROR_INVALID_INPUT;
  *program = new _nvrtcProgram{{.text_size = strlen(text)}, name, text};
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  delete *program;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  for (int i = 0; i < count; i++)
    if (strcmp(options[i], "--fmad=false") == 0) program->header.fuse = false;
  const char *real = getenv("CUDAEMU_NVRTC");
  return real ? check_with(real, program, count, options) : NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size) {
  *size = sizeof(Image) + program->text.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) {
  memcpy(image, &program->header, sizeof(Image));
  program->text.copy(image + sizeof(Image), program->text.size());
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size) {
  *size = program->log.size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
  strcpy(log, program->log.c_str());
  return NVRTC_SUCCESS;
}
