//go:build cuda

package cuda

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// launchText compiles one kernel, and runs it in 100 blocks on a zero word for each thread of one.
func launchText(body string) bool {
	module := Module{Name: "one", Source: `extern "C" __global__ void one(unsigned long long *p, int *host) {` + body + "}"}
	c := Begin(nil, testPos, heavy)
	defer c.End()
	c.Start()
	c.Each(&Kernel{Module: &module, Name: "one"}, 100*blockThreads, c.AllocZero(8*blockThreads), Word(uintptr(dataOf(count(0, 9)))))
	return c.Commit()
}

func TestDiskCache(t *testing.T) {
	log := onDevice(t, always)
	folder := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", folder)
	compiles := func(when string, want bool) {
		t.Helper()
		log.lines = nil
		launchText("")
		if got := strings.Contains(log.lines[0], "compile for sm_"); got != want {
			t.Errorf("%s, the trace is %q", when, log.lines)
		}
	}
	compiles("at first", true)
	compiles("with a cache", false)
	files := must(filepath.Glob(folder + "/futgen/cuda/*"))
	if len(files) != 1 || os.Truncate(files[0], 100) != nil {
		t.Fatalf("the cache holds %q", files)
	}
	compiles("with a damaged cache", true)
	compiles("with a mended cache", false)
	t.Setenv("XDG_CACHE_HOME", files[0])
	compiles("where no cache can be written", true)
}

func TestBadKernelTextFailsSafely(t *testing.T) {
	if alone(t) {
		onDevice(t, auto)
		failsSafely(t, func() bool { return launchText("not C") })
	}
}

// The emulator is worth only what it catches.
func TestEmulatorCatches(t *testing.T) {
	for name, mistake := range map[string]struct{ body, want string }{
		"overrun":         {"p[threadIdx.x + 1] = 0;", "IllegalAddress"},
		"shared_overrun":  {"__shared__ char s[256]; s[threadIdx.x + 1] = 0;", "LaunchFailed"},
		"host_pointer":    {"*host = 0;", "IllegalAddress"},
		"signed_overflow": {"p[0] = (int)threadIdx.x + 2147483647;", "LaunchFailed"},
		"misalignment":    {"((float4 *)(p + 1))->x = 0;", "LaunchFailed"},
		"split_barrier":   {"if (threadIdx.x < 40) __syncthreads();", "LaunchFailed"},
		"missing_barrier": {"__shared__ int s[256]; s[threadIdx.x] = 0; __syncwarp(); p[s[255 - threadIdx.x]] = 0;", "IllegalAddress"},
		"block_order":     {"while (atomicCAS(p, blockIdx.x + 0ull, blockIdx.x + 1ull) < blockIdx.x) {}", "LaunchTimeout"},
	} {
		t.Run(name, func(t *testing.T) {
			if !emulated(t, "CUDAEMU_TIMEOUT=2") {
				return
			}
			onDevice(t, always)
			if err := panicOf(func() { launchText(mistake.body) }); err == nil || !strings.Contains(err.Error(), mistake.want) {
				t.Errorf("got %v, want %s", err, mistake.want)
			}
		})
	}
}

// TestKernelsCompileWithoutSpills has the real NVRTC compile each .cu file below the folders in FUTGEN_TEST_KERNELS.
func TestKernelsCompileWithoutSpills(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("FUTGEN_TEST_KERNELS"))
	if len(folders) == 0 {
		t.Skip("FUTGEN_TEST_KERNELS is not set")
	}
	spills := regexp.MustCompile(`(?m)^.*\n.* [1-9]\d* bytes spill.*`)
	for _, folder := range folders {
		names := 0
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Base(path) == "kernels.cu" {
				names++
				module := Module{Source: string(must(os.ReadFile(path)))}
				_, log, err := driver.Compile(path, module.text(), append(compilerOptions("sm_90"), "--ptxas-options=-v"))
				if err != nil || !strings.Contains(log, "bytes spill") {
					t.Errorf("%s: %v, or no report of spills:\n%s", path, err, log)
				}
				for _, spill := range spills.FindAllString(log, -1) {
					t.Errorf("%s:\n%s", path, spill)
				}
			}
			return err
		})
		if err != nil || names == 0 {
			t.Errorf("%s has no kernels: %v", folder, err)
		}
	}
}
