// Package accesses holds loops whose loads and stores would be dear lane by lane, or under a mask.
package accesses

// The bitmap is read only if there is one, and neither it nor the days need a gather.
//
// call vector: Plain[int32](n), Plain[uint16](n), Plain[uint8]((n+7)/8)
// call vector: Plain[int32](n), Plain[uint16](n), nil
// call fallback any: Plain[int32](n), Plain[uint16](n), Plain[uint8](n/16)
//
//futgen:entry
func Present(x []int32, days []uint16, bitmap []uint8) (sum int32) {
	for i, v := range x { // want "parallel and vectorised"
		if v > 0 && days[i]&1 == 0 && (bitmap == nil || bitmap[i>>3]&(1<<(i&7)) != 0) {
			sum += v
		}
	}
	return sum
}

// The branch keeps the index in range, so the other lanes must not load.
//
// call vector: Plain[int32](n), Plain[int16](n/2)
//
//futgen:entry
func Front(x []int32, front []int16) {
	for i := range x { // want "parallel and vectorised"
		if x[i] > 0 && 3*i < len(front) {
			x[i] += int32(front[3*i])
		}
	}
}

// An Image has rows that may lie apart.
type Image struct {
	Pix                 []int32
	Start, Stride, W, H int
}

// In place, the strides and starts must be the same too.
//
// call vector: x := Plain[int32](n); &Image{x, 0, cols, cols, rows}, &Image{x, 0, cols, cols, rows}
// call fallback: x := Plain[int32](n+rows); &Image{x, 0, cols+1, cols, rows}, &Image{x, 0, cols, cols, rows}
// call fallback: x := Plain[int32](n+1); &Image{x, 1, cols, cols, rows}, &Image{x, 0, cols, cols, rows}
//
//futgen:entry
func Invert(dst, src *Image) {
	for y := range src.H { // want "is parallel"
		for x := range src.W { // want "vectorised"
			dst.Pix[dst.Start+y*dst.Stride+x] = ^src.Pix[src.Start+y*src.Stride+x]
		}
	}
}

// An element that is only written, by a branch, rides with the least key. One that no key reaches stays as it was.
//
// call vector: Plain[int32](rows), Small[float32](n), cols, 0
// call vector: Plain[int32](rows), Wild[float32](n), cols, -1e30
//
//futgen:entry
func Least(at []int32, x []float32, cols int, limit float32) {
	for r := range at { // want "is parallel"
		least := limit
		for c, v := range x[r*cols:][:cols] { // want `vectorised \(least least with`
			if v < least {
				least, at[r] = v, int32(c)
			}
		}
	}
}

// A Body is pulled by the others.
type Body struct{ At, Pull, Mass int32 }

// What the branch loads and updates is always in range, so it stays in registers, and the inner loop is a sum.
//
// call vector: Small[Body](rows*2)
//
//futgen:entry
func Attract(bodies []Body) {
	for i := range bodies { // want "is parallel"
		for j := range bodies { // want `sum into`
			if j != i {
				bodies[i].Pull += bodies[j].Mass * (bodies[j].At - bodies[i].At)
			}
		}
	}
}

// The copy changes one field, and only that is stored.
//
// call parallel: Plain[Body](n)
//
//futgen:entry
func Advance(bodies []Body) {
	for i, b := range bodies { // want "is parallel"
		if b.Mass > 0 {
			b.At += b.Pull
			bodies[i] = b
		}
	}
}

// A Block is eight weights with one scale.
type Block struct {
	Scale int32
	Codes [8]int8
}

// The rows are short and read again, but a transposed copy would still leave the weights to be loaded lane by lane.
//
// call vector: Plain[int32](rows), Plain[Block](n), Plain[Block](cols)
//
//futgen:entry
func Quantised(dst []int32, matrix, x []Block) {
	for r := range dst { // want "is parallel"
		dst[r] = 0
		for b, block := range matrix[r*len(x):][:len(x)] { // want "sum into"
			for k, code := range block.Codes { // want "is unrolled"
				dst[r] += int32(code) * int32(x[b].Codes[k]) * block.Scale
			}
		}
	}
}

// A look-up in bytes has no vector form, so it is unrolled. That gains even where the loop is too short to share.
//
// call parallel: Plain[uint8](n), (*[256]uint8)(Plain[uint8](256))
// call compiled alone: Plain[uint8](min(n, 3000)), (*[256]uint8)(Plain[uint8](256))
//
//futgen:entry
func Recode(x []uint8, table *[256]uint8) {
	for i, v := range x { // want "is parallel; not vectorised"
		x[i] = table[v]
	}
}
