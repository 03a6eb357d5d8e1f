// Package borders tests loops that are irregular near their ends, and arithmetic that needs few bits.
package borders

// call vector: Plain[float32](n), Plain[float32](n), n-1
// call: Plain[float32](n), Plain[float32](n), n/2
// call: Plain[float32](n), Plain[float32](n), 0
// call any: Plain[float32](n), Plain[float32](n), 1<<63-1
// call any: Plain[float32](n), Plain[float32](n), -1<<63
// call fallback: x := Plain[float32](n); x, x, n-1
//
//futgen:entry
func Clamped(y, x []float32, last int) {
	for i := range x { // want "vectorised; its borders run apart"
		y[i] = x[max(i-1, 0)] - x[min(i+2, last)]
	}
}

// call vector: Plain[int32](n), n
// call: Plain[int32](n), n/3+1
// call: Plain[int32](n), -n/3-1
// call panics: Plain[int32](n), n+1
// call panics: Plain[int32](n), 0
//
//futgen:entry
func Ring(x []int32, period int) (sum int32) {
	for i := range x { // want "its borders run apart"
		sum += x[i]*x[(i+1)%period] ^ x[(i+len(x)-1)%len(x)]
	}
	return sum
}

// Ties must go to the first index, whether that lies in a border or not.
//
// call parallel: Plain[int32](n), 0
// call parallel: Plain[int32](n), 1
// call parallel: Plain[int32](n), 1<<20-1
//
//futgen:entry
func Steepest(x []int32, mask int32) (at int) {
	best := int32(-1)
	for i := range x { // want "its borders run apart"
		if d := (x[min(i+1, len(x)-1)] - x[max(i-1, 0)]) & mask; d > best {
			best, at = d, i
		}
	}
	return at
}

// call vector: Plain[int32](n), Plain[int32](n), rows, cols
// call fallback: x := Plain[int32](n); x, x, rows, cols
//
//futgen:entry
func Branches(y, x []int32, h, w int) (edges int) {
	for r := range h { // want "is parallel"
		for c := range w { // want "vectorised.*its borders run apart"
			switch at := r*w + c; {
			case c == 0 || c >= w-2:
				y[at] = x[at] / 7
				edges++
			case c <= 2:
				y[at] = x[at-1] % 5
			default:
				y[at] = x[at-3] + x[at+2]
			}
		}
	}
	return edges
}

// call vector: Plain[int32](n), Plain[int32](3*n)
// call: Plain[int32](n), Plain[int32](n+1)
//
//futgen:entry
func Strided(y, x []int32) {
	for i := range y { // want "its borders run apart"
		y[i] = x[min(max(3*i-4, 0), len(x)-1)] + x[min(max(len(x)-2*i+1, 0), len(x)-1)]
	}
}

// call vector: Plain[int32](n), Plain[int32](n), Plain[int32](7), rows, cols
// call: Plain[int32](n), Plain[int32](n), Plain[int32](0), rows, cols
// call: Plain[int32](n), Plain[int32](n), Plain[int32](40), rows, cols
// call panics: Plain[int32](n), Plain[int32](n/2), Plain[int32](3), rows, cols
//
//futgen:entry
func Window(y, x, taps []int32, h, w int) {
	for r := range h { // want "is parallel"
		for c := range w { // want "vectorised; its borders run apart"
			var v int32
			for k, t := range taps { // want "independent"
				at := c + k - len(taps)/2
				if at < 0 {
					at = -at % w
				} else if at >= w {
					at = w - 1
				}
				v += t * x[r*w+at]
			}
			y[r*w+c] = v
		}
	}
}

// A condition that flips anywhere, or all the time, has no borders.
//
// call parallel: Plain[int32](n), Plain[int32](n), n/2
//
//futgen:entry
func Whole(y, x []int32, split int) {
	for i := range x { // want "loop is parallel[^;]*($|; not)"
		if i < split {
			y[i] = x[i%4] + x[min(i, 100)]
		}
	}
}

// call vector: Plain[uint8](n), Plain[uint8](n), rows, cols
// call vector: x := make([]uint8, n); for i := range x { x[i] = 255 }; Plain[uint8](n), x, rows, cols
//
//futgen:entry
func Tent(y, x []uint8, h, w int) {
	weights := [3][4]int{{16, 32, 16}, {32, 64, 32}, {0: 16, 2: 16, 1: 32}}
	for r := range h { // want "is parallel"
		for c := range w { // want "vectorised; its borders run apart"
			sum := 0
			for j := range 3 { // want "unrolled"
				for i := range 4 { // want "unrolled"
					sum += weights[j][i] * int(x[min(max(r+j-1, 0), h-1)*w+min(max(c+i-1, 0), w-1)])
				}
			}
			y[r*w+c] = uint8((sum + 128) / 256)
		}
	}
}

// Only the first of these tables is constant.
//
// call parallel: Plain[int32](n), 5
//
//futgen:entry
func Tables(x []int32, k int32) {
	fixed, assigned, sliced, computed := [2]int32{1, 2}, [2]int32{3, 4}, [2]int32{5, 6}, [2]int32{7, k}
	assigned[1] = k
	copy(sliced[:], computed[:])
	mixed := [2]int32{8, k}
	for i, v := range x { // want "is parallel"
		x[i] = v*fixed[1] + fixed[v&1] + assigned[1] + sliced[1] + mixed[1]
	}
}

// call vector: Plain[int](n), Plain[uint8](n+100), Plain[int8](100)
//
//futgen:entry
func Distances(y []int, x []uint8, pattern []int8) {
	for i := range y { // want "is parallel"
		sum := y[i]
		for k := range 100 { // want "independent|vectorised"
			d := int(x[i+k]) - int(pattern[k])
			sum += max(d, -d)
		}
		y[i] = sum
	}
}

// call vector: Plain[uint8](n), Plain[uint8](n), rows, cols
// call fallback: x := Plain[uint8](n); x, x, rows, cols
//
//futgen:entry
func Separable(y, x []uint8, h, w int) (total int) {
	down, across := [4]int{2, -6, 3, 2}, [6]int{-3, 9, 0, 6, 9, 3}
	for r := range h { // want "is parallel"
		for c := range w { // want "borders run apart; its stencil is summed down and then across"
			sum := 7
			for j := range 4 { // want "unrolled"
				for i := range 6 { // want "unrolled"
					sum += down[j] * across[i] * int(x[min(max(r+j-1, 0), h-1)*w+min(max(c+i-2, 0), w-1)])
				}
			}
			y[r*w+c] = uint8(sum / 5)
			total += sum
		}
	}
	return total
}

// Only the first sum has weights that are a column times a row.
//
// call vector: Plain[int32](n), Plain[int32](n), rows, cols
//
//futgen:entry
func Boxes(y, x []int32, h, w int) {
	for r := range h - 4 { // want "is parallel"
		for c := 3; c < w-1; c++ { // want "vectorised; its stencil"
			box, ramp := int32(c), int32(0)
			for j := range 5 { // want "unrolled"
				for i := range 5 { // want "unrolled"
					box -= x[(r+j)*w+c+i-3]
					ramp += int32(i+j+1) * x[(r+j)*w+c+i-3]
				}
			}
			y[r*w+c] = box ^ ramp
		}
	}
}

// RunningBoxes has its stencil in a scan, whose totals are found without making any store.
//
// call compiled: Plain[int32](rows), Plain[uint8](n), rows, cols
//
//futgen:entry
func RunningBoxes(totals []int32, x []uint8, h, w int) {
	var total int32
	for r := range h - 4 { // want "running sum"
		var row int32
		for c := range w - 4 { // want "vectorised .sum into row.$"
			var box int32
			for j := range 5 { // want "unrolled"
				for i := range 5 { // want "unrolled"
					box += int32(x[(r+j)*w+c+i])
				}
			}
			row += box >> 3
		}
		total += row
		totals[r] = total
	}
}
