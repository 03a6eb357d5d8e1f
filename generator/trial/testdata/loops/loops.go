// Package loops tests each form of loop and of jump.
package loops

// call vector: Plain[int32](n), Plain[int32](n+1)
//
//futgen:entry
func Forms(x, y []int32) {
	for i := len(x) - 1; i >= 0; i-- { // want "parallel and vectorised"
		x[i] += int32(i)
	}
	for i := 0; i <= len(x); i++ { // want "parallel and vectorised"
		y[i] ^= 5
	}
	for i := range uint32(len(x)) { // want "parallel and vectorised"
		x[i] -= y[i+1]
	}
	for i, v := range y[1:] { // want "parallel and vectorised"
		x[i] *= v
	}
}

// call parallel: Plain[float64](2*n+1)
// call parallel: Plain[float64](2*n)
//
//futgen:entry
func Reverse(x []float64) {
	for i, j := 0, len(x)-1; i < j; i, j = i+1, j-1 { // want "is parallel"
		x[i], x[j] = x[j], x[i]
	}
}

// call parallel: Plain[int32](3*n), 3
// call: Plain[int32](n), 1<<63-1-n
//
//futgen:entry
func Step(x []int32, step int) {
	for i := 0; i < len(x); i += step { // want "is parallel"
		x[i]++
	}
}

// call alone: Plain[int32](n)
//
//futgen:entry
func Uncounted(x []int32) {
	for i := 1; i < len(x); i *= 2 { // want "stays Go"
		x[i]++
	}
	for i := 0; i < len(x); i++ { // want "stays Go"
		if x[i]++; x[i]&3 == 0 {
			i++
		}
	}
}

// The counter wraps around before it meets its end.
//
// call: Plain[int32](256), 200, 100
// call: Plain[int32](256), 3, 255
//
//futgen:entry
func Wraps(x []int32, from, to uint8) {
	for i := from; i != to; i++ { // want `is parallel \(histogram in x\); not vectorised: two lanes could update the same element of x\[i\] at \S+`
		x[i]++
	}
}

// call vector: Plain[int32](n), Plain[uint8](n)
//
//futgen:entry
func Collatz(steps []int32, start []uint8) {
	for i, s := range start { // want "parallel and vectorised"
		count := int32(0)
		for v := int32(s); v > 1; count++ { // want "not parallel"
			if v&1 == 0 {
				v /= 2
				continue
			}
			v = 3*v + 1
		}
		steps[i] = count
	}
}

// call parallel: Plain[int](n), Small[int8](9*n), 9
//
//futgen:entry
func Jumps(out []int, x []int8, width int) {
next:
	for i := range out { // want "is parallel"
		total := 0
	row:
		for j := range width { // want "not parallel"
			switch v := x[i*width+j]; v {
			case -4:
				continue next
			case 4:
				break row
			case 0, 1:
				if j > 3 {
					break
				}
				total += 100
				fallthrough
			default:
				total = total*3 + int(v)
			}
		}
		out[i] = total
	}
}

// call tail: Plain[int64](n), 77
// call tail: Small[int64](n), 3
// call vector: Small[int64](n), 77
//
//futgen:entry
func Find(x []int64, v int64) int {
	for i := range x { // want `parallel and vectorised \(search\)`
		if x[i] == v {
			return i
		}
	}
	return -1
}

// call parallel: Plain[int32](rows*rows), rows
//
//futgen:entry
func Triangle(a []int32, n int) {
	for i := range n { // want "is parallel"
		for j := 0; j <= i; j++ { // want "vectorised"
			a[i*n+j] += int32(j)
		}
	}
}

// A dependence on the outer loop leaves the inner one as a region.
//
// call compiled: Plain[int32](n), rows, cols
//
//futgen:entry
func Wavefront(a []int32, rows, cols int) {
	for i := 1; i < rows; i++ { // want "stays Go"
		for j := 1; j < cols; j++ { // want "vectorised"
			a[i*cols+j] += a[(i-1)*cols+j-1]
		}
	}
}

// call parallel: Plain[int32](2*n)
//
//futgen:entry
func Interleaved(x []int32) {
	for i := range len(x) / 2 { // want "is parallel"
		x[2*i] += x[2*i+1]
	}
	half := len(x) / 2
	for i := range half { // want "is parallel"
		x[i+half] ^= x[i]
	}
}

// call alone: Plain[int32](n), Indices(n, n)
//
//futgen:entry
func Dependent(x []int32, at []int) {
	for i := 1; i < len(x); i++ { // want `x\[i ?- ?1\]`
		x[i] = x[i-1]*3 + x[i]
	}
	for i := 1; i < len(x); i++ { // want `x\[i ?- ?1\]` "vectorised in pieces"
		x[i-1] = x[i] + 1
	}
	for i, k := range at { // want `x\[k\]`
		x[k] = x[k]*3 + int32(i)
	}
}

// call: Small[int](n), map[int]int{1: 5}
//
//futgen:entry
func Opaque(x []int, m map[int]int) {
	for i := range x { // want "stays Go"
		x[i] = m[x[i]]
	}
	for i := range x { // want "goto"
		if x[i] > 0 {
			goto skip
		}
		x[i]--
	skip:
	}
}
