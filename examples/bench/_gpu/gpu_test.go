package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/futgen/futgen/examples/bench/cases"
	"github.com/futgen/futgen/examples/bench/kernels"
	"github.com/futgen/futgen/examples/bench/kernels/gen/device"
	"github.com/futgen/futgen/examples/bench/kernels/gen/filter"
	"github.com/futgen/futgen/examples/bench/kernels/gen/matvec"
	"github.com/futgen/futgen/examples/bench/kernels/gen/saxpy"
)

// traceFile reads what the runtime logs.
var traceFile *os.File

func TestMain(m *testing.M) {
	os.Stderr = must(os.CreateTemp("", "trace"))
	traceFile = must(os.Open(os.Stderr.Name()))
	os.Remove(os.Stderr.Name())
	os.Setenv("FUTGEN_TRACE", "1")
	m.Run()
}

// A trace is what the runtime logged during some calls.
type trace string

func traced(f func()) trace {
	must(io.ReadAll(traceFile))
	f()
	return trace(must(io.ReadAll(traceFile)))
}

// onGPU reports whether kernels ran, and nothing was then left to the CPU.
func (t trace) onGPU() bool {
	return strings.Contains(string(t), "launch") && !strings.Contains(string(t), "not on the GPU")
}

// arrays returns the sizes of the transfers in a direction, without those of scalars.
func (t trace) arrays(direction string) (sizes []int) {
	for _, match := range regexp.MustCompile(direction+` (\d+) bytes`).FindAllStringSubmatch(string(t), -1) {
		if size := must(strconv.Atoi(match[1])); size > 64 {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

func agree(t *testing.T, name string, got, want []any) {
	t.Helper()
	var written bytes.Buffer
	if err := cases.Write(&written, outputs(got)); err != nil {
		t.Fatal(err)
	}
	if err := caseNamed(name).Verify(written.Bytes(), outputs(want)); err != nil {
		t.Error(err)
	}
}

// try calls one of an entry's functions at its small size, and compares that with the source.
func (e entry) try(t *testing.T, function any, args []any) trace {
	t.Helper()
	var results []any
	log := traced(func() { results = call(function, args) })
	got, want := slices.Concat(args, results), e.args(e.small)
	defer free(got)
	agree(t, e.name, got, slices.Concat(want, call(e.source, want)))
	return log
}

func TestEntriesRunOnTheGPU(t *testing.T) {
	if len(entries) != len(cases.All) {
		t.Errorf("%d of the %d entries are here", len(entries), len(cases.All))
	}
	for _, e := range entries {
		t.Run(e.name, func(t *testing.T) {
			if log := e.try(t, e.fast, e.args(e.small)); !log.onGPU() {
				t.Errorf("it did not run on the GPU:\n%s", log)
			}
		})
	}
}

func TestOnDeviceTransfersNoArray(t *testing.T) {
	for _, e := range entries {
		t.Run(e.name, func(t *testing.T) {
			log := e.try(t, e.onDevice, upload(e.args(e.small)))
			const fixedArray = 256 * 8 // such as the bins of Histogram, which are a value
			large := func(size int) bool { return size > fixedArray }
			if !log.onGPU() || slices.ContainsFunc(log.arrays("load"), large) {
				t.Errorf("it did not stay on the GPU:\n%s", log)
			}
		})
	}
}

func TestScoreboardInputs(t *testing.T) {
	if testing.Short() {
		t.Skip("too large for the emulator")
	}
	for _, e := range entries {
		t.Run(e.name, func(t *testing.T) {
			got, want := e.scoreboard(), caseNamed(e.name).Source()
			if log := traced(got.Call); !log.onGPU() {
				t.Errorf("it did not run on the GPU:\n%s", log)
			}
			want.Call()
			agree(t, e.name, got.Outputs(), want.Outputs())
		})
	}
}

func TestTimeLoopStaysOnTheDevice(t *testing.T) {
	e := entryNamed("Jacobi")
	log := e.try(t, e.fast, e.args(e.small))
	if strings.Count(string(log), "launch") < jacobiSteps || len(log.arrays("upload")) > 2 || len(log.arrays("download")) > 2 {
		t.Errorf("want a launch for each step, and each buffer moved at most once each way:\n%s", log)
	}
}

func TestChainedCallsTransferNoArray(t *testing.T) {
	values := coarse[float32](1, 5000, 256)
	x := must(device.Upload(values))
	var y device.Slice[float32]
	log := traced(func() {
		y = must(filter.FilterOnDevice(x, 0))
		if err := saxpy.SaxpyOnDevice(2, y, x); err != nil {
			t.Fatal(err)
		}
	})
	if !log.onGPU() || log.arrays("load") != nil {
		t.Errorf("they did not stay on the GPU:\n%s", log)
	}
	kept := kernels.Filter(values, 0)
	kernels.Saxpy(2, kept, values)
	agree(t, "Saxpy", list(x, y), list(values, kept))
}

func TestKeptDataIsUploadedOnce(t *testing.T) {
	a, x := coarse[float32](1, 16*300, 64), coarse[float32](2, 300, 64)
	defer device.Keep(a)()
	defer device.Keep(x)()
	for _, uploads := range []int{2, 0} {
		got, want := junk[float32](16), junk[float32](16)
		if log := traced(func() { matvec.MatVec(got, a, x) }); !log.onGPU() || len(log.arrays("upload")) != uploads {
			t.Errorf("want %d uploads:\n%s", uploads, log)
		}
		kernels.MatVec(want, a, x)
		agree(t, "MatVec", list(got), list(want))
	}
}

// underAuto reruns the test in a process of its own, under FUTGEN_DEVICE=auto, and reports whether this is that process.
func underAuto(t *testing.T, variables ...string) bool {
	if os.Getenv("TEST_ALONE") != "" {
		return true
	}
	command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	command.Env = slices.Concat(os.Environ(), variables, []string{"TEST_ALONE=1", "FUTGEN_DEVICE=auto", "GOMAXPROCS=2"})
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

// heavyEntry has enough work for each byte that auto wants the GPU.
func heavyEntry() entry {
	e := entryNamed("NBody")
	e.small = 2000
	return e
}

func TestAutoChoosesBySize(t *testing.T) {
	if !underAuto(t) {
		return
	}
	small, heavy := entryNamed("Saxpy"), heavyEntry()
	if log := small.try(t, small.fast, small.args(small.small)); log != "" {
		t.Errorf("a small call used the GPU:\n%s", log)
	}
	if log := heavy.try(t, heavy.fast, heavy.args(heavy.small)); !strings.Contains(string(log), "starting the driver") {
		t.Errorf("one call of some milliseconds started the driver:\n%s", log)
	}
	startDriver()
	if log := heavy.try(t, heavy.fast, heavy.args(heavy.small)); !log.onGPU() {
		t.Errorf("a heavy call did not run on the GPU:\n%s", log)
	}
}

func TestAutoFinishesOnTheCPUWithoutMemory(t *testing.T) {
	if os.Getenv("CUDAEMU") == "" {
		t.Skip("needs the emulator")
	}
	if !underAuto(t, "CUDAEMU_MEMORY=40000") {
		return
	}
	startDriver()
	e := heavyEntry()
	if log := e.try(t, e.fast, e.args(e.small)); !strings.Contains(string(log), "out of device memory") {
		t.Errorf("memory did not run out:\n%s", log)
	}
}
