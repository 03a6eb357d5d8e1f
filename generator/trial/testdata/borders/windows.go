package borders

// Frame asks in one condition whether a pixel is in a border row or a border column.
//
// call vector: Plain[float32](n), Plain[float32](n), rows, cols
// call panics: Plain[float32](n), Plain[float32](n/2), rows, cols
//
//futgen:entry
func Frame(y, x []float32, h, w int) {
	for r := range h { // want "is parallel"
		for c := range w { // want "vectorised; its borders run apart"
			at := r*w + c
			if r == 0 || c == 0 || r == h-1 || c == w-1 {
				y[at] = x[at]
				continue
			}
			y[at] = x[at-w] + x[at+w] - x[at-1]*x[at+1]
		}
	}
}

// Mean walks the coordinates of its window, and not their offsets.
//
// call vector: Plain[uint8](n), Plain[uint8](n), rows, cols
// call panics: Plain[uint8](n), Plain[uint8](n/2), rows, cols
//
//futgen:entry
func Mean(y, x []uint8, h, w int) {
	for r := range h { // want "is parallel"
		for c := range w { // want "vectorised; its borders run apart"
			sum, count := 0, 0
			for i := r - 1; i <= r+1; i++ { // want "unrolled"
				for j := c - 1; j <= c+1; j++ { // want "unrolled"
					if i >= 0 && i < h && j >= 0 && j < w {
						sum += int(x[i*w+j])
						count++
					}
				}
			}
			y[r*w+c] = uint8(sum / count)
		}
	}
}

// Dilate clamps the bounds of its window.
//
// call vector: Wild[int32](n), Wild[int32](n), rows, cols, 2
// call: Wild[int32](n), Wild[int32](n), rows, cols, -1
// call: Wild[int32](n), Wild[int32](n), min(rows, 2), cols, 1<<63-3
//
//futgen:entry
func Dilate(y, x []int32, h, w, radius int) {
	for r := range h { // want "is parallel"
		for c := range w { // want "vectorised; its borders run apart"
			var most int32
			for j := max(c-radius, 0); j < min(c+radius+1, w); j++ { // want "maximum into most"
				most = max(most, x[r*w+j])
			}
			y[r*w+c] = most
		}
	}
}

// Slide has a window that is empty once its end wraps around.
//
// call vector: Plain[int64](n), 5, 3
// call: Plain[int64](n), 5, -3
// call fallback: Plain[int64](n), 1<<63-9, 3
//
//futgen:entry
func Slide(y []int64, from, length int) {
	for i := range y { // want "parallel and vectorised"
		var hash int64
		for j := from + i; j < from+i+length; j++ { // want "not parallel"
			hash = hash<<1 ^ int64(j)
		}
		y[i] = hash
	}
}

// call vector: Plain[float32](n), Plain[float32](n), int32(rows), int32(cols), int32(cols-1)
// call any: Plain[float32](n), Plain[float32](n), int32(rows), int32(cols), -1<<31
// call any: Plain[float32](n), Plain[float32](n), int32(rows), int32(cols), 1<<31-1
//
//futgen:entry
func Clamped32(y, x []float32, h, w, last int32) {
	for r := range h { // want "is parallel"
		for c := range w { // want "vectorised; its borders run apart"
			y[r*w+c] = x[r*w+max(c-1, 0)] - x[r*w+min(c+1, last)]
		}
	}
}

// call vector: Plain[int32](n), 0
// call fallback: Plain[int32](n), 1<<31-1
//
//futgen:entry
func Near32(y []int32, pad int32) {
	for i := range y { // want "parallel and vectorised"
		if int32(i+int(pad))+2 > 40 {
			y[i]++
		}
	}
}

// Middle gathers its window through a cursor.
//
// call vector: Plain[uint8](n), Plain[uint8](n)
//
//futgen:entry
func Middle(y, x []uint8) {
	for i := 1; i < len(x)-1; i++ { // want "parallel and vectorised"
		var window [6]uint8
		k := 0
		for range 2 { // want "unrolled"
			for j := i - 1; j <= i+1; j++ { // want "unrolled"
				window[k] = x[j] + uint8(k)
				k++
			}
		}
		y[i] = max(min(window[0], window[4]), min(window[2], window[5]))
	}
}
