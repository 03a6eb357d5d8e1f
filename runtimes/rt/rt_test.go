package rt

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"unsafe"
)

func TestHeaders(t *testing.T) {
	type (
		floats  []float32
		name    string
		pointer *float32
	)
	s := make(floats, 2, 5)
	if got, want := SliceOf(s), (Slice{unsafe.Pointer(&s[0]), 2, 5}); got != want {
		t.Errorf("SliceOf = %v, want %v", got, want)
	}
	if SliceOf(floats(nil)).Data != nil || SliceOf(floats{}).Data == nil || SliceOf(s[5:5]).Data == nil {
		t.Error("Data is not nil for exactly the nil slice")
	}
	if h := StringOf(name("abc")); h.Len != 3 || h.Cap != 3 || *(*byte)(h.Data) != 'a' {
		t.Errorf("StringOf = %v", h)
	}
	if PointerOf(pointer(&s[1])) != unsafe.Pointer(&s[1]) {
		t.Error("PointerOf changed the address")
	}
}

func TestOnlyEscapeLeaks(t *testing.T) {
	skipUnlessSupported(t)
	local := testing.AllocsPerRun(10, func() {
		var a, b [8]byte
		rows := [][]byte{a[4:], a[:2], a[2:4]}
		r, span := rowsOfSlices(rows), Span(PointerOf(&b), 0, 8)
		text := Span(StringOf(string(b[:3])).Data, 0, 3)
		if !Distinct(r) || !RowsAvoid(r, span) || RowsDisjoint(r, r) || !Disjoint(span, text) {
			t.Error("wrong guard")
		}
	})
	escaping := testing.AllocsPerRun(10, func() { Escape(PointerOf(new([8]int))) })
	if local != 0 || escaping != 1 {
		t.Errorf("%v allocations for guards and %v for Escape, want 0 and 1", local, escaping)
	}
}

func TestPin(t *testing.T) {
	for size := range int64(12) {
		allocs := testing.AllocsPerRun(1, func() {
			a := [12]byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
			want := a
			pinned := Pin(PointerOf(&a), size)
			Escape(pinned)
			for i := range size {
				*(*byte)(unsafe.Add(pinned, i)) *= 2
				want[i] *= 2
			}
			before := a[0]
			Unpin(PointerOf(&a), pinned, size)
			if a != want || before != 1 || Supported && uintptr(pinned)%8 != 0 {
				t.Errorf("size %d: got %v at %p, want %v", size, a, pinned, want)
			}
		})
		if allocs > 1 {
			t.Errorf("size %d: %v allocations, so the original escapes", size, allocs)
		}
	}
}

func TestFault(t *testing.T) {
	err, ok := Fault("index out of range", "dot.go:12:10").(runtime.Error)
	if !ok || err.Error() != "runtime error: index out of range at dot.go:12:10" {
		t.Errorf("got %v", err)
	}
}

func TestGrain(t *testing.T) {
	for _, test := range []struct {
		n    int64
		work float64
		want int64
	}{
		{-5, -1e9, 1},
		{0, math.Inf(1), 1},
		{100, math.NaN(), 100},
		{100, -1, 100},
		{100, 10, 100},
		{10, 1e6, 1},
		{1024, 1e6, 16},
		{70, 120, 36},
		{100_000, 0.1, 50_048},
		{1 << 30, 1, 1 << 20},
		{math.MaxInt64, math.Inf(1), 1 << 53},
	} {
		if got := Grain(test.n, test.work); got != test.want {
			t.Errorf("Grain(%d, %v) = %d, want %d", test.n, test.work, got, test.want)
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		n, work := 1+rng.Int64N(1<<rng.IntN(63)), math.Exp(60*rng.Float64()-40)
		grain := Grain(n, work)
		switch {
		case grain < 1 || grain > n,
			(n-1)/grain >= maxBlocks,
			grain < n && float64(grain)*work < 0.99*shortBlock,
			grain < n && n >= 4*enoughBlocks*maxAlignment && grain >= 8*maxAlignment && grain%maxAlignment != 0:
			t.Fatalf("Grain(%d, %v) = %d", n, work, grain)
		}
	}
}
