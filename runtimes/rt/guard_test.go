package rt

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

func skipUnlessSupported(t testing.TB) {
	if !Supported {
		t.Skip("guards are not called on this architecture")
	}
}

func rowsOfSlices[T any](rows [][]T) RowSet {
	var element T
	return Rows(SliceOf(rows).Data, 0, 24*int64(len(rows)), 24, 8, 0, int64(unsafe.Sizeof(element)))
}

// A run is the elements from lo up to hi of one array.
type run struct{ lo, hi int64 }

func (a run) meets(b run) bool { return max(a.lo, b.lo) < min(a.hi, b.hi) }

func TestDisjoint(t *testing.T) {
	skipUnlessSupported(t)
	var memory [8]byte
	ends := []int64{-1 << 40, -3, 0, 1, 2, 5, 9, math.MaxInt64 - 8}
	var runs []run
	for _, lo := range ends {
		for _, hi := range ends {
			runs = append(runs, run{lo, hi})
		}
	}
	for _, a := range runs {
		for _, b := range runs {
			got := Disjoint(Span(PointerOf(&memory[0]), a.lo, a.hi), Span(PointerOf(&memory[3]), b.lo-3, b.hi-3))
			if got == a.meets(b) {
				t.Errorf("Disjoint(%v, %v) = %t", a, b, got)
			}
		}
	}
}

func TestRowsAgreeWithAllPairs(t *testing.T) {
	skipUnlessSupported(t)
	rng := rand.New(rand.NewPCG(2, 2))
	memory := make([]int32, 1000)
	// arrange orders runs in one of the ways that have their own path, and returns their rows.
	arrange := func(runs []run) RowSet {
		slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.lo, b.lo) })
		switch rng.IntN(4) {
		case 0:
			slices.Reverse(runs)
		case 1:
			rng.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
		}
		var rows [][]int32
		for _, r := range runs {
			if rng.IntN(8) == 0 {
				rows = append(rows, nil, memory[rng.IntN(len(memory)):][:0])
			}
			rows = append(rows, memory[r.lo:r.hi])
		}
		return rowsOfSlices(rows)
	}
	for range 5000 {
		var sets [2][]run
		var end int64
		for range rng.IntN(1 << rng.IntN(8)) {
			r, set := run{end, end + rng.Int64N(4)}, rng.IntN(2)
			sets[set], end = append(sets[set], r), r.hi+rng.Int64N(2)
		}
		randomRun := func() run { lo := rng.Int64N(end + 1); return run{lo, lo + rng.Int64N(9)} }
		for i := range sets {
			if rng.IntN(3) == 0 {
				sets[i] = append(sets[i], randomRun())
			}
		}
		xs, ys, span := sets[0], sets[1], randomRun()
		a, b := arrange(xs), arrange(ys)

		distinct, disjoint, avoid := true, true, !slices.ContainsFunc(xs, span.meets)
		for i, x := range xs {
			distinct = distinct && !slices.ContainsFunc(xs[:i], x.meets)
			disjoint = disjoint && !slices.ContainsFunc(ys, x.meets)
		}
		if Distinct(a) != distinct {
			t.Fatalf("Distinct(%v) = %t", xs, !distinct)
		}
		if RowsDisjoint(a, b) != disjoint {
			t.Fatalf("RowsDisjoint(%v, %v) = %t", xs, ys, !disjoint)
		}
		if RowsAvoid(a, Span(SliceOf(memory).Data, 4*span.lo, 4*span.hi)) != avoid {
			t.Fatalf("RowsAvoid(%v, %v) = %t", xs, span, !avoid)
		}
	}
}

func TestRowsOfFixedSize(t *testing.T) {
	skipUnlessSupported(t)
	var pairs [4]int64
	fields := []struct {
		weight float64
		p      *int64
	}{{1, &pairs[2]}, {2, nil}, {3, nil}, {4, &pairs[0]}, {5, &pairs[1]}}
	upTo := func(hi int64) RowSet { return Rows(SliceOf(fields).Data, 8, hi, 16, 0, 2, 8) }
	if !Distinct(upTo(0)) || !Distinct(upTo(72)) || Distinct(upTo(73)) {
		t.Error("the fifth row, and only that, should overlap another")
	}
}

// deepen grows the stack by about that many kilobytes.
func deepen(kilobytes int) byte {
	var frame [1024]byte
	if kilobytes > 0 {
		frame[kilobytes%len(frame)] = deepen(kilobytes - 1)
	}
	return frame[1]
}

func TestStackMoves(t *testing.T) {
	skipUnlessSupported(t)
	done := make(chan bool)
	go func() { // on a small stack
		var local [8]byte
		before := Span(PointerOf(&local), 0, 8)
		var first, second uintptr
		reads := 0
		steadily(func() {
			reads++
			first = uintptr(PointerOf(&local))
			deepen(256)
			second = uintptr(PointerOf(&local))
		})
		done <- reads > 1 && first == second && !Disjoint(before, Span(PointerOf(&local), 7, 8))
	}()
	if !<-done {
		t.Error("addresses from before and after a move of the stack were compared")
	}
}

func BenchmarkDistinct(b *testing.B) {
	skipUnlessSupported(b)
	ordered, separate := make([][]float64, 1000), make([][]float64, 1000)
	flat := make([]float64, 100*len(ordered))
	for i := range ordered {
		ordered[i], separate[i] = flat[100*i:][:100], make([]float64, 100)
	}
	for _, bench := range []struct {
		name string
		rows [][]float64
	}{{"ordered", ordered}, {"separate", slices.Concat(separate[500:], separate[:500])}} {
		b.Run(bench.name, func(b *testing.B) {
			for b.Loop() {
				Distinct(rowsOfSlices(bench.rows))
			}
		})
	}
}
