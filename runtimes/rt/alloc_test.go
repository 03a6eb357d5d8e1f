package rt

import (
	"bytes"
	"runtime"
	"testing"
	"unsafe"
	"weak"
)

func bytesAt(p unsafe.Pointer, size int64) []byte { return unsafe.Slice((*byte)(p), size) }

func TestBlocksAreAlignedAndZeroedIfAsked(t *testing.T) {
	for _, size := range []int64{0, 1, 7, 8, 255, 256, 257, minUnzeroed - 1, minUnzeroed, 1500, minShared, 1<<20 + 3} {
		var s Scratch
		for _, test := range []struct {
			name   string
			take   func(int64) unsafe.Pointer
			zeroed bool
		}{
			{"Alloc", Alloc, true},
			{"AllocUninit", AllocUninit, false},
			{"Scratch.Uninit", s.Uninit, false},
			{"Scratch.Zeroed", s.Zeroed, true},
			{"Reuse of nil", func(size int64) unsafe.Pointer { return Reuse(nil, size) }, true},
			{"Reuse", func(size int64) unsafe.Pointer { return Reuse(s.data, size) }, true},
			{"ReuseUninit", func(size int64) unsafe.Pointer { return ReuseUninit(nil, size) }, false},
		} {
			p := test.take(size)
			if p == nil || Supported && size > 0 && uintptr(p)%8 != 0 {
				t.Fatalf("%s gives %p for %d bytes", test.name, p, size)
			}
			if test.zeroed && !bytes.Equal(bytesAt(p, size), make([]byte, size)) {
				t.Errorf("%s does not zero %d bytes", test.name, size)
			}
			copy(bytesAt(p, size), bytes.Repeat([]byte{1}, int(size)))
		}
		s.Release()
	}
}

func TestCollectorScansAllocOf(t *testing.T) {
	type header struct {
		p0     unsafe.Pointer
		s1, s2 uint64
	}
	headers, row := unsafe.Slice((*header)(AllocOf[header](3)), 3), Alloc(64)
	headers[2] = header{row, 8, 8}
	alive := weak.Make((*byte)(row))
	runtime.GC()
	if alive.Value() == nil {
		t.Error("the row was collected")
	}
	runtime.KeepAlive(headers)
}

func TestOffsetNeverPointsPastTheEnd(t *testing.T) {
	p := Alloc(16)
	if Offset(p, 16, 8, 1) != unsafe.Add(p, 8) || Offset(p, 16, 16, 0) != p || Offset(nil, 0, 0, 0) != nil {
		t.Error("wrong pointer")
	}
}

func TestClassesRoundUpByAQuarter(t *testing.T) {
	sizes := map[int]int64{}
	for size := int64(1); size <= 1<<48; size += size/37 + 1 {
		for _, size := range []int64{size, 1 << 48} {
			class, rounded := classOf(size)
			again, same := classOf(rounded)
			if rounded < size || rounded > max(size+size/4, minScratch) || rounded%64 != 0 || again != class || same != rounded {
				t.Fatalf("%d bytes become %d, and those %d", size, rounded, same)
			}
			if other, ok := sizes[class]; ok && other != rounded || class >= len(pools) {
				t.Fatalf("class %d is for %d bytes and for %d", class, other, rounded)
			}
			sizes[class] = rounded
		}
	}
}

func TestScratchesInUseAreDistinct(t *testing.T) {
	for range 3 {
		var a, b Scratch
		if p := a.Uninit(minShared); p == b.Uninit(minShared) || p != a.Uninit(5) {
			t.Fatal("two share their memory, or one does not keep its own")
		}
		a.Release()
		a.Release()
		b.Release()
	}
}

func BenchmarkScratch(b *testing.B) {
	b.Run("kept", func(b *testing.B) {
		var s Scratch
		for b.Loop() {
			s.Uninit(100)
		}
	})
	b.Run("released", func(b *testing.B) {
		for b.Loop() {
			var s Scratch
			s.Uninit(100)
			s.Release()
		}
	})
}
