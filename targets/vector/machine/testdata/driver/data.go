package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"syscall"
	"unsafe"

	"github.com/futgen/futgen/ir"
)

// edges are the values of each type at which operations go wrong. There are at most 64 of each.
var edges = func() map[ir.Type][]uint64 {
	edges := map[ir.Type][]uint64{ir.Bool: {0, 1}, ir.Ptr: {0}}
	for t := ir.I8; t <= ir.U64; t++ {
		top := uint64(1) << (t.Bits() - 1)
		for _, n := range []uint64{
			0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65, 256, top, top - 1, top - 2, top >> 1, 1<<24 + 1,
			1 << 31, 1 << 32, 1<<32 + 1, 1<<53 + 1, 1<<60 + 1<<36, 1<<60 + 1<<36 + 1, 1<<63 + 1<<39 + 1,
		} {
			edges[t] = append(edges[t], t.Wrap(n), t.Wrap(-n))
		}
	}
	for _, t := range []ir.Type{ir.F32, ir.F64} {
		for _, x := range []float64{
			0, 0.25, 0.5, 0.99, 1, 1.5, 2.5, 3, 127.5, 128, 255.5, 256, 32768, 65536.5, 1<<31 - 0.5, 1 << 31, 1<<31 + 1,
			1<<32 - 1, 1 << 32, 1<<32 + 1024, 1<<52 + 1, 1<<63 - 1024, 1 << 63, 3 << 62, 1 << 64,
			1e-45, 5e-324, math.MaxFloat32, math.MaxFloat64, math.Inf(1),
		} {
			edges[t] = append(edges[t], ir.Float(t, x).Bits(), ir.Float(t, -x).Bits())
		}
		nan := ir.Float(t, math.NaN()).Bits()
		edges[t] = append(edges[t], nan, nan|1<<(t.Bits()-1))
	}
	return edges
}()

// draw returns a value of type t: an edge, a small number, or anything.
func (k kernel) draw(random *rand.Rand, t ir.Type) uint64 {
	switch choice := random.IntN(3); {
	case k.tame && t.IsFloat():
		return ir.Float(t, float64(random.IntN(9)-4)).Bits()
	case choice == 0 || t == ir.Bool:
		return edges[t][random.IntN(len(edges[t]))]
	case choice == 1 && t.IsFloat():
		return ir.Float(t, math.Ldexp(random.NormFloat64(), random.IntN(66))).Bits()
	case choice == 1:
		return t.Wrap(uint64(int64(random.Uint64()) >> random.IntN(64)))
	}
	return t.Wrap(random.Uint64())
}

// fill returns the n elements of a kernel's array with the given number. If they are long, the first two arrays
// start with every pair of edges.
func (k kernel) fill(random *rand.Rand, t ir.Type, n, number int) (data []byte) {
	for i := range n {
		bits := k.draw(random, t)
		if number < 2 && n > 64*64 && i < 64*64 && !k.tame {
			bits = edges[t][i>>(6*number)%64%len(edges[t])]
		}
		data = binary.LittleEndian.AppendUint64(data, bits)[:len(data)+t.Size()]
	}
	return data
}

// pointInto makes each of some pointers refer to the element of its own number, counted from base.
func pointInto(pointers []byte, base uint64, elem ir.Type) {
	for i := range len(pointers) / 8 {
		binary.LittleEndian.PutUint64(pointers[8*i:], base+uint64(i*elem.Size()))
	}
}

func decode(t ir.Type, data []byte) uint64 {
	var word [8]byte
	copy(word[:], data[:t.Size()])
	return binary.LittleEndian.Uint64(word[:])
}

func address(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(data)))) }

var mapped [][]byte

// fenced returns a copy of data that ends, or else starts, at a page that cannot be touched.
func fenced(data []byte, atEnd bool) []byte {
	page := os.Getpagesize()
	size := (len(data)/page + 1) * page
	all, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	must(err)
	mapped = append(mapped, all)
	inside := all[page : page+size]
	must(syscall.Mprotect(inside, syscall.PROT_READ|syscall.PROT_WRITE))
	if atEnd {
		inside = inside[size-len(data):]
	}
	return inside[:copy(inside, data)]
}

func unmapAll() {
	for _, all := range mapped {
		must(syscall.Munmap(all))
	}
	mapped = nil
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
