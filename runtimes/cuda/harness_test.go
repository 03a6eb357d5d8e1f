//go:build cuda

package cuda

import (
	_ "embed"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

//go:embed testdata/kernels.cu
var testSource string

var (
	testModule = Module{Name: "test", Source: testSource}
	successor  = Kernel{Module: &testModule, Name: "test_successor", Pos: "test.go:2:2"}
	addRows    = Kernel{Module: &testModule, Name: "test_add_rows"}
	scalars    = Kernel{Module: &testModule, Name: "test_scalars"}
	storeWord  = Kernel{Module: &testModule, Name: "test_store"}
)

const (
	testPos = "test.go:1:1"
	heavy   = 1e12 // nanoseconds of work that are worth any transfer
)

// A traceLog collects the trace.
type traceLog struct {
	mutex sync.Mutex
	lines []string
}

func (l *traceLog) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.lines = append(l.lines, strings.TrimSpace(string(line)))
	return len(line), nil
}

// want checks the transfers since it was last called.
func (l *traceLog) want(t *testing.T, transfers ...string) {
	t.Helper()
	var got []string
	for _, line := range l.lines {
		if transfer, ok := strings.CutSuffix(line[strings.LastIndex(line, ": ")+2:], " bytes"); ok {
			got = append(got, transfer)
		}
	}
	if l.lines = nil; !slices.Equal(got, transfers) {
		t.Errorf("the transfers are %q, want %q", got, transfers)
	}
}

// under sets the policy for one test, and returns its trace.
func under(t *testing.T, p policy) *traceLog {
	log, old := new(traceLog), environment
	s := &settings{policy: p, trace: log}
	environment = func() *settings { return s }
	t.Cleanup(func() { environment = old; clear(hopeless.set) })
	return log
}

// onDevice is like under, for a test that needs a GPU or the emulator.
func onDevice(t *testing.T, p policy) *traceLog {
	if _, err := driver.Open(); err != nil && os.Getenv("FUTGEN_DEVICE") == "cuda" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return under(t, p)
}

// alone reruns the test in a process of its own, with more environment, and reports whether this is that process.
func alone(t *testing.T, variables ...string) bool {
	if os.Getenv("TEST_ALONE") != "" {
		return true
	}
	command := exec.Command(os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	command.Env = slices.Concat(os.Environ(), variables, []string{"TEST_ALONE=1"})
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

// emulated is like alone, for a test that needs the emulator's settings or would harm a real device.
func emulated(t *testing.T, variables ...string) bool {
	if os.Getenv("CUDAEMU") == "" {
		t.Skip("needs the emulator")
	}
	return alone(t, variables...)
}

// store has a kernel write the scalar at p.
func store[T Scalar](c *Call, p Ptr, v T) { c.Each(&storeWord, 1, p, Word(v), Word(unsafe.Sizeof(v))) }

func mapAll[T any](c *Call, s []T, access Access) Mapping {
	return c.Map(dataOf(s), 0, sizeOf(s), access)
}

// increment is a region as futgen would write it: to[i] = from[i] + 1.
func increment(scope *Scope, work float64, to, from []int32) bool {
	c := Begin(scope, testPos, work)
	if c == nil {
		return false
	}
	defer c.End()
	written, read := mapAll(c, to, Write), mapAll(c, from, Read)
	if !c.Start() {
		return false
	}
	c.Each(&successor, int64(len(to)), c.Addr(written), c.Addr(read), Word(len(to)), 1)
	return c.Commit()
}

// incrementChecked is a region that increments x in place, and fails a check on a negative element.
func incrementChecked(scope *Scope, x []int32, effect Effect) bool {
	c := Begin(scope, testPos, heavy)
	defer c.End()
	m := mapAll(c, x, Update)
	c.Start()
	c.Each(&Kernel{Module: &testModule, Name: "test_checked", Effect: effect}, int64(len(x)), c.Failure(), c.Addr(m), Word(len(x)))
	return c.Commit()
}

// count returns the n numbers from first.
func count(first, n int) []int32 {
	s := make([]int32, n)
	for i := range s {
		s[i] = int32(first + i)
	}
	return s
}

func equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got[:min(len(got), 20)], want[:min(len(want), 20)])
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// panicOf returns the error with which f panics.
func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}

func withRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
