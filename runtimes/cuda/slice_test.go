//go:build cuda

package cuda

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"unsafe"
)

// fresh is an OnDevice function that returns x plus one in a new slice.
func fresh(x Slice[int32]) Slice[int32] {
	var scope Scope
	view := View(&scope, x)
	c := Begin(&scope, testPos, 0)
	defer c.End()
	m := mapAll(c, view, Read)
	c.Start()
	p := c.Alloc(sizeOf(view))
	c.Each(&successor, int64(len(view)), p, c.Addr(m), Word(len(view)), 1)
	result := c.Export(p, sizeOf(view))
	c.Commit()
	return Adopt(&scope, unsafe.Slice((*int32)(result), len(view)))
}

func TestChainedCallsTransferNothing(t *testing.T) {
	log := onDevice(t, auto)
	x := must(Upload(count(0, 100)))
	log.want(t, "upload 400")
	y := fresh(fresh(x))
	var scope Scope
	increment(&scope, 0, View(&scope, x), View(&scope, y))
	log.want(t)
	equal(t, must(x.Download()), count(3, 100))
	equal(t, must(y.Download()), count(2, 100))
	log.want(t, "download 400", "download 400")
}

func TestLargeTransfersGoInPieces(t *testing.T) {
	onDevice(t, always)
	var group sync.WaitGroup
	for g := range 3 {
		group.Go(func() {
			values := count(g, (leastShared+g*busPiece)/4+g)
			x := must(Upload(values))
			defer x.Free()
			equal(t, must(x.Download()), values)
		})
	}
	group.Wait()
}

func TestViewOfAFreedResultIsNotUsedAgain(t *testing.T) {
	onDevice(t, always)
	y, other := fresh(must(Upload(count(0, 100)))), must(Upload(count(7, 100)))
	var scope Scope
	view := View(&scope, y)
	must(0, scope.ToHost())
	y.Free()
	scope = Scope{}
	View(&scope, fresh(other)) // takes the block of y
	must(0, scope.ToHost())
	equal(t, view, count(1, 100))
}

func TestTrimmedResultLetsGoOfItsRoom(t *testing.T) {
	onDevice(t, always)
	const room, n = 100_000, 10
	var scope Scope
	c := Begin(&scope, testPos, 0)
	defer c.End()
	c.Start()
	r := c.Make(Nil, 4*room)
	c.Each(&successor, n, c.Address(r), c.Address(r), n, 1)
	r.Trim(4 * n)
	result := c.ToHost(r)
	c.Commit()
	kept := Adopt(&scope, unsafe.Slice((*int32)(result), n))
	equal(t, must(kept.Download()), slices.Repeat([]int32{1}, n))
	if held := kept.claim.mirror.block.capacity; held != capacityFor(4*n) {
		t.Errorf("it holds %d bytes", held)
	}
}

func TestSliceMovesBetweenCPUAndGPU(t *testing.T) {
	log := onDevice(t, always)
	x := must(Upload(count(0, 100)))
	var scope Scope
	view := View(&scope, x)
	if err := scope.ToHost(); err != nil {
		t.Fatal(err)
	}
	equal(t, view, count(0, 100))
	copy(view, count(5, 100))
	equal(t, must(fresh(x).Download()), count(6, 100))
	log.want(t, "upload 400", "download 400", "upload 400", "download 400")
}

func TestFailedCallLeavesSliceAsItWas(t *testing.T) {
	onDevice(t, always)
	x := must(Upload(count(-1, 100)))
	var scope Scope
	if incrementChecked(&scope, View(&scope, x), Revocable) {
		t.Error("the call committed")
	}
	equal(t, must(x.Download()), count(-1, 100))

	// Without a backup the contents are gone, and must not pass for right.
	incrementChecked(&scope, View(&scope, x), Final)
	if _, err := x.Download(); !errors.Is(err, errLost) || scope.ToHost() == nil {
		t.Errorf("the error is %v", err)
	}
}

func TestKernelThatDoesNotCompileLosesNothing(t *testing.T) {
	if !alone(t) {
		return
	}
	onDevice(t, auto)
	x := must(Upload(count(0, 100)))
	var scope Scope
	c := Begin(&scope, testPos, 0)
	m := mapAll(c, View(&scope, x), Update)
	c.Start()
	c.Reduce(&Kernel{Module: &Module{Source: "not C"}}, 100, 8, c.Addr(m))
	c.End()
	equal(t, must(x.Download()), count(0, 100))
}

func TestResultOutlivesTheArgumentItWasCutFrom(t *testing.T) {
	onDevice(t, always)
	x := must(Upload(count(0, 100)))
	var scope Scope
	tail := Adopt(&scope, View(&scope, x)[61:])
	x.Free()
	x.Free()
	defer must(Upload(make([]int32, 100))).Free() // would take a freed block
	equal(t, must(fresh(tail).Download()), count(62, 39))

	scope = Scope{}
	if increment(&scope, 0, View(&scope, x), View(&scope, x)) || !errors.Is(scope.ToHost(), errFreed) {
		t.Error("a freed slice was used")
	}
}

func TestDeviceFailureIsAnErrorOnDevice(t *testing.T) {
	if !emulated(t, "CUDAEMU_MEMORY=1000") {
		return
	}
	onDevice(t, always)
	var scope Scope
	x := make([]int32, 1000)
	if increment(&scope, 0, x, x) || scope.ToHost() == nil {
		t.Error("the scope has no error")
	}
}

func TestKeptDataIsUploadedOnce(t *testing.T) {
	log := onDevice(t, always)
	weights, to := count(0, 1000), make([]int32, 10)
	release := Keep(weights)
	for _, first := range []int{0, 501, 990} {
		increment(nil, 0, to, weights[first:first+10])
		equal(t, to, count(first+1, 10))
	}
	log.want(t, "upload 4000", "download 40", "download 40", "download 40")
	release()
	release()
	weights[0] = 7
	increment(nil, 0, to[:1], weights[:1])
	equal(t, to[:1], []int32{8})
	log.want(t, "upload 4", "download 4")
}

func TestResultsThatOverlapGoOnSharing(t *testing.T) {
	onDevice(t, always)
	var scope Scope
	made := count(0, 8)
	for _, s := range [][]int32{made[4:], made[:2], made[1:5]} {
		Announce(&scope, s)
	}
	last, first, middle := Adopt(&scope, made[4:]), Adopt(&scope, made[:2]), Adopt(&scope, made[1:5])
	scope = Scope{}
	increment(&scope, 0, View(&scope, middle), View(&scope, middle))
	equal(t, must(first.Download()), []int32{0, 2})
	equal(t, must(last.Download()), []int32{5, 5, 6, 7})
	equal(t, made, count(0, 8))
}
