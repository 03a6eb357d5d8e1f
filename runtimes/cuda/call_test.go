//go:build cuda

package cuda

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

func TestOnlyWhatIsNeededIsTransferred(t *testing.T) {
	log := onDevice(t, always)
	to := make([]int32, 1000)
	increment(nil, 0, to, count(0, 1000))
	equal(t, to, count(1, 1000))
	if want := "futgen: test.go:2:2: launch test_successor: 4 blocks of 256 threads"; !slices.Contains(log.lines, want) {
		t.Errorf("the trace %q lacks %q", log.lines, want)
	}
	log.want(t, "upload 4000", "download 4000")

	increment(nil, 0, to, to) // twins
	equal(t, to, count(2, 1000))
	log.want(t, "upload 4000", "download 4000")

	if !increment(nil, 0, nil, to[:0]) {
		t.Error("an empty call failed")
	}
	log.want(t)
}

// Random extents of one array, in any overlap, must behave as the array does.
func TestOverlappingExtents(t *testing.T) {
	onDevice(t, always)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		got, want := count(0, 200), count(0, 200)
		type step struct {
			to, from  Mapping
			n, stride int64
		}
		var steps []step
		c := Begin(nil, testPos, 0)
		for range 1 + random.IntN(5) {
			n, stride := 1+random.Int64N(20), 1+random.Int64N(2)
			span := (n-1)*stride + 1
			to, from, access := random.Int64N(200-span), random.Int64N(200-span), Write
			if max(to-from, from-to) < span {
				from, access = to, Update
			}
			if stride > 1 {
				access = Partial
			}
			for i := range n {
				want[to+i*stride] = want[from+i*stride] + 1
			}
			steps = append(steps, step{c.Map(unsafe.Pointer(&got[to]), 0, 4*span, access), c.Map(unsafe.Pointer(&got[from]), 0, 4*span, Read), n, stride})
		}
		c.Start()
		for _, s := range steps {
			c.Each(&successor, s.n, c.Addr(s.to), c.Addr(s.from), Word(s.n), Word(s.stride))
		}
		c.Commit()
		c.End()
		equal(t, got, want)
	}
}

func TestAddrStandsForTheBase(t *testing.T) {
	onDevice(t, always)
	object := struct { // cgo refuses a pointer into this
		pointer *int
		array   [64]int32
	}{pointer: new(int)}
	base := unsafe.Pointer(&object.array[9])
	c := Begin(nil, testPos, 0)
	defer c.End()
	before, after, none := c.Map(base, -12, -4, Update), c.Map(base, 20, 24, Update), c.Map(nil, 0, 8, Read)
	c.Start()
	if c.Addr(before)%16 != Ptr(uintptr(base)%16) || c.Addr(none) != 0 {
		t.Errorf("%p is at %#x, and nil at %#x", base, c.Addr(before), c.Addr(none))
	}
	store(c, c.Addr(before)-8, int32(5))
	store(c, c.Addr(after)+20, int32(6))
	c.Commit()
	if want := [64]int32{7: 5, 14: 6}; object.array != want {
		t.Errorf("got %v, want %v", object.array, want)
	}
}

// The race detector must not see the neighbours touched either.
func TestPartialWritesLeaveNeighboursAlone(t *testing.T) {
	onDevice(t, always)
	x := make([]int32, 1000)
	c := Begin(nil, testPos, 0)
	defer c.End()
	var group sync.WaitGroup
	group.Go(func() { x[1] = 7 })
	m := mapAll(c, x, Partial)
	c.Start()
	x[3] = 8
	group.Go(func() { x[5] = 9 })
	c.Each(&successor, 500, c.Addr(m), c.Addr(m), 500, 2)
	c.Commit()
	group.Wait()
	equal(t, x[:8], []int32{1, 7, 1, 8, 1, 9, 1, 0})
}

func TestRows(t *testing.T) {
	log := onDevice(t, always)
	shared, flat := count(10, 8), count(0, 9)
	to := [][]int32{flat[5:], nil, {}, flat[1:4], count(100, 3)}
	from := [][]int32{shared, nil, nil, shared[2:], to[4]}
	headers, isNil := slices.Clone(to), make([]bool, len(to))
	c := Begin(nil, testPos, 0)
	defer c.End()
	written := c.MapRows(dataOf(to), 0, sizeOf(to), 24, 8, 0, 4, Partial)
	read, flags := c.MapRows(dataOf(from), 0, sizeOf(from), 24, 8, 0, 4, Read), mapAll(c, isNil, Write)
	c.Start()
	c.Each(&addRows, int64(len(to)), c.Addr(written), c.Addr(read), Word(len(to)), c.Addr(flags))
	c.Commit()
	equal(t, flat, []int32{0, 13, 15, 17, 4, 15, 17, 19, 21})
	equal(t, to[4], []int32{200, 202, 204})
	equal(t, isNil, []bool{false, true, false, false, false})
	equal(t, bytesAt(dataOf(to), 0, sizeOf(to)), bytesAt(dataOf(headers), 0, sizeOf(to)))
	if n := strings.Count(strings.Join(log.lines, "\n"), "upload"); n != 4 {
		t.Errorf("got %d uploads, want two of headers and two of packed rows", n)
	}
}

func TestScalarsTemporariesAndResults(t *testing.T) {
	onDevice(t, always)
	c := Begin(nil, testPos, 0)
	defer c.End()
	c.Start()
	sum := c.Alloc(8)
	c.Each(&scalars, 1, sum, Word(int8(-3)), Word(float32(0.5)), Word(true), Word(100.0))
	if got := Load[float64](c, sum); got != 98.5 {
		t.Errorf("the sum is %v", got)
	}
	c.Free(sum)
	zeros, ones := c.AllocZero(8), c.Alloc(8)
	if zeros != sum {
		t.Error("the freed block is not reused")
	}
	c.Each(&successor, 2, ones, zeros, 2, 1)
	result := unsafe.Slice((*int32)(c.Export(ones, 8)), 2)
	c.Commit()
	equal(t, result, []int32{1, 1})
}

func TestIdleBlocksGoBackWhileOthersAreInUse(t *testing.T) {
	onDevice(t, always)
	c := Begin(nil, testPos, 0)
	defer c.End()
	c.Start()
	var p blockPool
	old, recent := must(p.take(1000)), must(p.take(1000))
	p.give(old)
	p.give(recent)
	p.idle[old.capacity][0].since = time.Now().Add(-2 * time.Hour)
	p.drain(time.Hour)
	if idle := p.idle[old.capacity]; len(idle) != 1 || idle[0].base != recent.base {
		t.Errorf("the idle blocks are %v", idle)
	}
}

func TestFailedCheckChangesNothing(t *testing.T) {
	onDevice(t, always)
	x := count(-1, 500)
	if incrementChecked(nil, x, Revocable) {
		t.Error("the call committed")
	}
	equal(t, x, count(-1, 500))
	if !incrementChecked(nil, x[1:], Revocable) {
		t.Error("the next call failed too")
	}
}

func TestImpossibleSizeIsLeftToTheCPU(t *testing.T) {
	onDevice(t, always)
	for _, size := range []int64{-1, 1 << 60} {
		c := Begin(nil, testPos, 0)
		c.Start()
		if p := c.AllocZero(size); Load[int32](c, p) != 0 || c.Export(p, size) == nil || c.Commit() {
			t.Errorf("%d bytes were allocated", size)
		}
		c.End()
	}
}

func TestManyGoroutines(t *testing.T) {
	onDevice(t, always)
	weights := count(0, 3000)
	defer Keep(weights)()
	var group sync.WaitGroup
	for g := range 16 {
		group.Go(func() {
			for i := range 10 {
				x := make([]int32, 1000+100*g)
				increment(nil, 0, x, weights[i:i+len(x)])
				x[0] = int32(g%2 - 1)
				if incrementChecked(nil, x, Revocable) != (g%2 == 1) {
					t.Error("a call saw another's failure word")
				}
				equal(t, x[1:], count(i+2+g%2, len(x)-1))
				runtime.Gosched()
			}
		})
	}
	group.Wait()
}

func TestAutoWeighsWorkAgainstTransfers(t *testing.T) {
	if !alone(t) {
		return
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	under(t, auto)
	environment().trace = nil
	x, light := make([]int32, 1<<20), float64(1<<19)
	for _, work := range []float64{100, light} {
		allocations := testing.AllocsPerRun(100, func() {
			if increment(nil, work, x, x) {
				t.Fatal("a light call ran on the GPU")
			}
		})
		if allocations >= 1 && !withRaceDetector() { // which makes pools drop things
			t.Errorf("a call that stays on the CPU makes %v allocations", allocations)
		}
	}
	if maps := must(os.ReadFile("/proc/self/maps")); strings.Contains(string(maps), "libcuda") {
		t.Error("the driver was loaded")
	}
	onDevice(t, auto)
	if !increment(nil, heavy, x, x) {
		t.Error("a heavy call stayed on the CPU")
	}
	under(t, never)
	if increment(nil, heavy, x, x) {
		t.Error("FUTGEN_DEVICE=cpu used the GPU")
	}
}

func TestAutoStartsTheDriverOnceThatHasPaid(t *testing.T) {
	if !alone(t) {
		return
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	onDevice(t, auto)
	x := make([]int32, 100)
	var ran []bool
	for _, share := range []float64{0.4, 0.4, 0.4, 0.01} {
		ran = append(ran, increment(nil, share*startCost, x, x))
	}
	equal(t, ran, []bool{false, false, true, true})
}

// failsSafely checks that run reports false under auto, and panics under cuda.
func failsSafely(t *testing.T, run func() bool) error {
	t.Helper()
	log := under(t, auto)
	if run() {
		t.Error("the call committed")
	}
	if last := log.lines[len(log.lines)-1]; !strings.Contains(last, "not on the GPU") || strings.Contains(strings.ToLower(last), "launch") {
		t.Errorf("the trace ends with %q", last)
	}
	under(t, always)
	err := panicOf(func() { run() })
	if err == nil || !strings.Contains(err.Error(), testPos) {
		t.Errorf("under cuda the panic is %v", err)
	}
	return err
}

func TestWithoutDevice(t *testing.T) {
	for name, variable := range map[string]string{"hidden": "CUDA_VISIBLE_DEVICES=", "no_driver": "LD_LIBRARY_PATH="} {
		t.Run(name, func(t *testing.T) {
			if !alone(t, "CUDA_VISIBLE_DEVICES=", variable) {
				return
			}
			x := count(0, 10)
			failsSafely(t, func() bool { return increment(nil, heavy, x, x) })
			if _, err := Upload(x); err == nil {
				t.Error("under cuda, Upload succeeded")
			}
			under(t, auto)
			if Begin(nil, testPos, heavy) != nil {
				t.Error("the region is tried again")
			}
			equal(t, must(must(Upload(x)).Download()), count(0, 10))
		})
	}
}

func TestOutOfMemory(t *testing.T) {
	if !emulated(t, "CUDAEMU_MEMORY=1000000") {
		return
	}
	x := count(0, 300_000)
	if err := failsSafely(t, func() bool { return increment(nil, heavy, x, x) }); !errors.Is(err, driver.ErrMemory) {
		t.Errorf("the error is %v", err)
	}
	equal(t, x, count(0, len(x)))
	under(t, auto)
	equal(t, must(must(Upload(x)).Download()), x)
	for _, n := range []int{200_000, 150_000, 100_000, 220_000} { // each fits only if the pool lets go of the last
		if !increment(nil, heavy, x[:n], x[:n]) {
			t.Errorf("%d elements did not fit", n)
		}
	}
}

func TestFailureDuringCommitLosesNothing(t *testing.T) {
	if !emulated(t, "CUDAEMU_DOWNLOADS=1") {
		return
	}
	x, y := count(0, 100), count(0, 100)
	failsSafely(t, func() bool {
		c := Begin(nil, testPos, heavy)
		defer c.End()
		mappings := []Mapping{mapAll(c, x, Update), mapAll(c, y, Update)}
		c.Start()
		for _, m := range mappings {
			c.Each(&successor, 100, c.Addr(m), c.Addr(m), 100, 1)
		}
		return c.Commit()
	})
	equal(t, x, count(0, 100))
	equal(t, y, count(0, 100))
}

func TestUnknownDeviceSettingIsAnError(t *testing.T) {
	if !alone(t, "FUTGEN_DEVICE=gpu") {
		return
	}
	if err := panicOf(func() { Begin(nil, testPos, 0) }); err == nil || !strings.Contains(err.Error(), "auto, cpu or cuda") {
		t.Errorf("the panic is %v", err)
	}
}

func TestManyTinyKernelsAreGivenUp(t *testing.T) {
	onDevice(t, auto)
	environment().trace = nil
	c := Begin(nil, testPos, heavy)
	defer c.End()
	c.Start()
	p := c.AllocZero(4)
	for range futileLaunches + 1 {
		c.Each(&successor, 1, p, p, 1, 1)
	}
	if c.Commit() || c.err != errFutile {
		t.Errorf("the call ended with %v", c.err)
	}
}
