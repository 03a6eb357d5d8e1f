// The device process: it owns device memory, compiles kernel text with g++, and serves requests from standard input.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <string>

#include "thread.h"
#include "wire.h"

namespace {

constexpr uint64_t page = 4096, gap = 1 << 20;
const uint64_t capacity = setting("CUDAEMU_MEMORY", 4ull << 30);
uint64_t downloads_left = setting("CUDAEMU_DOWNLOADS", UINT64_MAX);
std::map<uint64_t, uint64_t> allocations;  // address to size
uint64_t in_use;
uint64_t next_address = device_base;  // only grows, so a freed address stays unmapped

uint64_t round_up(uint64_t n, uint64_t unit) { return (n + unit - 1) / unit * unit; }

// An allocation is filled with rubbish and ends less than 16 bytes short of unmapped pages.
Reply allocate(uint64_t size) {
  if (size > capacity - in_use) return {CUDA_ERROR_OUT_OF_MEMORY};
  uint64_t mapped = round_up(size, page);
  void *base = mmap((void *)next_address, mapped, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_POPULATE, -1, 0);
  if (base == MAP_FAILED) return {CUDA_ERROR_OUT_OF_MEMORY};
  memset(base, 0xa5, mapped);
  uint64_t address = next_address + mapped - round_up(size, 16);
  next_address += mapped + gap;
  in_use += allocations[address] = size;
  return {CUDA_SUCCESS, address};
}

Reply release(uint64_t address) {
  auto entry = allocations.extract(address);
  if (!entry) return {CUDA_ERROR_INVALID_VALUE};
  munmap((void *)(address / page * page), round_up(entry.mapped(), page));
  in_use -= entry.mapped();
  return {};
}

bool allocated(uint64_t address, uint64_t size) {
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return size == 0;
  auto [base, length] = *--after;
  return size <= length && address - base <= length - size;
}

// The headers for kernels lie beside this program, and so do the modules that it has compiled.
const std::filesystem::path home = std::filesystem::read_symlink("/proc/self/exe").parent_path();

// Undefined behaviour stops the kernel, since NVRTC is free to give it another meaning than g++ does.
// Without --fmad=false, g++ is made to fuse too, so that forgetting the option shows.
void compile(const std::string &text, bool fuse, const std::filesystem::path &library) {
  std::string folder = home / "modules/draft-XXXXXX";
  std::filesystem::create_directories(home / "modules");
  if (!mkdtemp(folder.data())) return;
  std::ofstream source(folder + "/kernels.cc");
  source << "#line 1 \"kernels.cu\"\n" << text << "\n";
  std::regex declaration(R"(extern "C"\s+__global__\s+void\s+(?:__launch_bounds__\(([^)]+)\)\s+)?(\w+))");
  for (std::sregex_iterator match(text.begin(), text.end(), declaration), end; match != end; ++match)
    source << match->format("extern \"C\" __attribute__((visibility(\"default\"))) const emu::Kernel emu_$2 = ")
           << match->format("emu::Entry<$2>::describe(\"$2\", ")
           << (match->length(1) ? match->str(1) : std::to_string(max_block_threads)) << ");\n";
  source.close();
  std::filesystem::current_path(folder);
  std::string command =
      "g++ -std=c++17 -O1 -pipe -w -shared -fPIC -fvisibility=hidden -nostdinc -include ../../kernel.h"
      " -fno-exceptions -fno-extern-tls-init -fno-strict-aliasing -fno-math-errno -fno-sanitize-recover=all"
      " -fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,bounds,alignment,return"
      " kernels.cc -o kernels.so";
  if (system((command + (fuse ? " -O2 -mfma" : " -ffp-contract=off")).c_str()) == 0)
    std::filesystem::rename("kernels.so", library);
  std::filesystem::current_path(home);
  std::filesystem::remove_all(folder);
}

Reply load(const std::string &text, bool fuse) {
  auto library = home / "modules" / (std::to_string(std::hash<std::string>()(text)) + (fuse ? "-fused.so" : ".so"));
  if (!std::filesystem::exists(library)) compile(text, fuse, library);
  void *module = dlopen(library.c_str(), RTLD_NOW);
  return {module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE, (uint64_t)module};
}

Reply lookup(void *module, const std::string &name) {
  auto kernel = (const emu::Kernel *)dlsym(module, ("emu_" + name).c_str());
  if (!kernel) return {CUDA_ERROR_NOT_FOUND};
  return {CUDA_SUCCESS, (uint64_t)kernel, kernel->max_threads, kernel->param_count};
}

Reply copy(uint64_t to, uint64_t from, uint64_t size) {
  if (!allocated(from, size) || (to < from + size && from < to + size)) return {CUDA_ERROR_INVALID_VALUE};
  memcpy((void *)to, (void *)from, size);
  return {};
}

void launch(const Request &r, const std::string &params) {
  alarm(setting("CUDAEMU_TIMEOUT", 120));
  emu::run_grid(*(const emu::Kernel *)r.target, (const emu::Word *)params.data(), {r.grid[0], r.grid[1], r.grid[2]},
                {r.block[0], r.block[1], r.block[2]});
  alarm(0);
}

Reply serve(const Request &r, const std::string &payload) {
  switch (r.op) {
    case Op::Alloc: return allocate(r.size);
    case Op::Free: return release(r.target);
    case Op::Load: return load(payload, r.value);
    case Op::Lookup: return lookup((void *)r.target, payload);
    case Op::Launch: launch(r, payload); return {};
    case Op::Sync: return {};
    default: break;
  }
  if (!allocated(r.target, r.size)) return {CUDA_ERROR_INVALID_VALUE};
  if (r.op == Op::Read && downloads_left-- == 0) _exit(1);
  if (r.op == Op::Copy) return copy(r.target, r.value, r.size);
  if (r.op == Op::Fill) memset((void *)r.target, r.value, r.size);
  return {};
}

void report_and_die(int number) {
  emu::report(number == SIGSEGV ? "illegal address" : "timeout");
  signal(number, SIG_DFL);
  raise(number);
}

}  // namespace

int main() {
  signal(SIGSEGV, report_and_die);
  signal(SIGALRM, report_and_die);
  for (Request request; receive_all(STDIN_FILENO, &request, sizeof request);) {
    bool direct = request.op == Op::Write && allocated(request.target, request.size);
    std::string payload(direct ? 0 : request.payload, 0);
    if (!receive_all(STDIN_FILENO, direct ? (char *)request.target : payload.data(), request.payload)) break;
    Reply reply = serve(request, payload);
    if (request.op != Op::Launch) send_all(STDIN_FILENO, &reply, sizeof reply);
    if (request.op == Op::Read && !reply.status) send_all(STDIN_FILENO, (void *)request.target, request.size);
  }
}
