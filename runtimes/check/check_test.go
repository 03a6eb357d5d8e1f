package check

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// try runs fast as generated code would, and returns what it panics with.
func try[R any](e Entry, fast func() R, args ...any) (message string) {
	defer func() {
		if r := recover(); r != nil {
			message = fmt.Sprint(r)
		}
	}()
	func() (result R) {
		defer e.Start(args)(&result)
		return fast()
	}()
	return ""
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.HasSuffix(got, want) || want == "" && got != "" {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func shift(dst, src []int) []int {
	for i := range dst {
		dst[i] = src[i] + 1
	}
	return dst[1:]
}

func TestCopiesOverlapAsArgumentsDo(t *testing.T) {
	e := Entry{Name: "Shift", Source: shift}
	for want, fast := range map[string]func(dst, src []int) []int{
		"": shift,
		"Shift differs from its source: result 1[0] is 1, not 2": func(dst, src []int) []int { return shift(dst, slices.Clone(src)) },
		"does not share the same memory with the arguments":      func(dst, src []int) []int { return slices.Clone(shift(dst, src)) },
		"result 1 has length 4, not 3":                           func(dst, src []int) []int { shift(dst, src); return dst },
		"argument 2[0] is 7, not 0":                              func(dst, src []int) []int { defer func() { src[0] = 7 }(); return shift(dst, src) },
		`it panics with "no", and the source does not`:           func(_, _ []int) []int { panic("no") },
	} {
		x := make([]int, 5)
		expect(t, "overlapping", try(e, func() []int { return fast(x[1:], x[:4]) }, x[1:], x[:4]), want)
	}
	x := make([]int, 2)
	expect(t, "both panic", try(e, func() []int { return shift(x, nil) }, x, []int(nil)), "index out of range [0] with length 0")
	expect(t, "one panics", try(e, func() []int { return nil }, x, []int(nil)), `with length 0"`)
}

type node struct {
	name  string
	cells [3]int16
	view  []int16
	rows  [][]int16
	next  *node
	_     struct{}
	err   error
}

func (n *node) grow(_ struct{}, by ...int16) error {
	n.next.view[0] += by[0]
	n.rows = append(n.rows, []int16{n.cells[1]})
	runtime.GC()
	return n.err
}

func TestGraphsAreCopied(t *testing.T) {
	for planted, want := range []string{"", "argument 1.rows[1][0] is 6, not 5"} {
		n := &node{name: "ring"}
		n.view, n.rows, n.next = n.cells[1:], [][]int16{n.cells[:]}, n
		got := try(Entry{Source: (*node).grow}, func() error {
			defer func() { n.rows[1][0] += int16(planted) }()
			return n.grow(struct{}{}, 5)
		}, n, struct{}{}, []int16{5})
		if expect(t, "a ring", got, want); n.cells[1] != 5 {
			t.Errorf("the caller's memory holds %v after one call", n.cells)
		}
	}
}

func TestOthersMayWriteWhatTheSourceDoesNot(t *testing.T) {
	fill := func(x []int, at int) int { x[at] = 1; return at }
	x, e := make([]int, 2), Entry{Source: fill}
	got := try(e, func() int {
		var other sync.WaitGroup
		other.Go(func() { try(e, func() int { return fill(x, 1) }, x, 1) })
		other.Wait()
		return fill(x, 0)
	}, x, 0)
	expect(t, "two calls at once", got, "")
}

func inOrder(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func inLanes(x []float32) float32 {
	var lanes [8]float32
	for i, v := range x {
		lanes[i%8] += v
	}
	return inOrder(lanes[:])
}

func TestRoundingIsAllowedAndMistakesAreNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		x := make([]float32, 2+2*random.IntN(300))
		for i := range x {
			if x[i] = float32(random.NormFloat64() * math.Pow(10, float64(round%9))); i >= len(x)/2 && round%2 == 0 {
				x[i] = -x[i-len(x)/2] // the sum cancels
			}
		}
		expect(t, "a sum", try(Entry{Source: inOrder, FloatBits: 32, Inexact: true}, func() float32 { return inLanes(x) }, x), "")
		sign := func(x []float32) bool { return inOrder(x) > 0 }
		expect(t, "its sign", try(Entry{Source: sign, FloatBits: 32, Inexact: true, Branches: true}, func() bool { return inLanes(x) > 0 }, x), "")
	}
	x := slices.Repeat([]float32{0.1}, 100)
	for _, branches := range []bool{false, true} {
		e := Entry{Source: inOrder, FloatBits: 32, Inexact: true, Branches: branches}
		expect(t, "a lost term", try(e, func() float32 { return inLanes(x[1:]) }, x), fmt.Sprint("not ", inOrder(x)))
		expect(t, "a NaN", try(e, func() float32 { return float32(math.NaN()) }, x), fmt.Sprint("is NaN, not ", inOrder(x)))
	}
	if !fuses(1+0x1p-30, 1-0x1p-30) {
		expect(t, "an exact sum", try(Entry{Source: inOrder, FloatBits: 32}, func() float32 { return inLanes(x) }, x), fmt.Sprint("not ", inOrder(x)))
	}
}

func TestSumsOfIntegersMayCancel(t *testing.T) {
	variance := func(sum func([]float32) float32) func([]uint16, float32) float32 {
		return func(p []uint16, gain float32) float32 {
			var values, squares []float32
			for _, v := range p {
				values, squares = append(values, float32(v)), append(squares, float32(v)*float32(v))
			}
			mean := sum(values) / float32(len(p))
			return gain * (sum(squares)/float32(len(p)) - mean*mean)
		}
	}
	p, e := slices.Repeat([]uint16{3000, 3001, 3002, 3003, 3004, 3005, 3006}, 1400), Entry{Source: variance(inOrder), FloatBits: 32, Inexact: true}
	expect(t, "a variance", try(e, func() float32 { return variance(inLanes)(p, 1) }, p, float32(1)), "")
	expect(t, "a wild one", try(e, func() float32 { return 1e9 }, p, float32(1)), fmt.Sprint("not ", variance(inOrder)(p, 1)))
}
