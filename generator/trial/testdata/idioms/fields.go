package idioms

type Pixel struct{ R, G, B, A uint8 }

// call vector: Plain[Pixel](n)
//
//futgen:entry
func Tint(p []Pixel) {
	for i, c := range p { // want "parallel and vectorised"
		p[i] = Pixel{c.G/2 + c.B, 255 - c.R, uint8(min(int(c.B)*3, 255)), 7}
	}
}

type Sample struct {
	Level int16
	Pan   int8
	Gain  uint8
}

// call vector: Plain[Sample](n), Plain[int8](2*n), Plain[int8](3*n), Plain[int8](5*n)
//
//futgen:entry
func Samples(s []Sample, pairs, triples, fives []int8) {
	for i := range s { // want "parallel and vectorised"
		a, b, level := pairs[2*i], pairs[2*i+1], s[i].Level
		s[i] = Sample{-level + int16(triples[3*i+2]), a - fives[5*i+4], uint8(triples[3*i])}
		pairs[2*i], pairs[2*i+1] = b-a, -a
	}
}

// call vector: Plain[[2]int32](n), Plain[[3]float32](n), Plain[[4]float32](n), Plain[[2]float64](n), Plain[float32](n)
//
//futgen:entry
func Spread(two [][2]int32, three [][3]float32, four [][4]float32, wide [][2]float64, x []float32) {
	for i, v := range x { // want "parallel and vectorised"
		two[i] = [2]int32{int32(i), int32(v * 9)}
		three[i] = [3]float32{v, -v, 1}
		four[i] = [4]float32{v + 1, v + 2, v * v, v / 3}
		wide[i] = [2]float64{float64(v) / 3, float64(i)}
	}
}

// The buffer is filled anew for each window, so every worker can have its own.
//
// call parallel: Plain[int32](n), 16, 3
// call any: Plain[int32](n), 16, -1
//
//futgen:entry
func Windows(x []int32, size, hop int) (peaks []int32) {
	t := make([]int32, size)
	for at := 0; at+size <= len(x); at += hop { // want "is parallel"
		for i := range t { // want "."
			t[i] = x[at+i]
		}
		for half := 1; half < size; half *= 2 { // want "."
			for i := 0; i < size; i += 2 * half { // want "."
				t[i] = max(t[i], t[i+half]+1)
			}
		}
		peaks = append(peaks, t[0])
	}
	return peaks
}

// Here the last element of the buffer is left from the row before.
//
// call any: Plain[int32](n), rows, cols
//
//futgen:entry
func Leftover(x []int32, rows, cols int) {
	t := make([]int32, cols+1)
	for r := range rows { // want "not parallel"
		for c := range cols { // want "vectorised"
			t[c] = x[r*cols+c]
		}
		t[cols] += t[0]
		x[r*cols] = t[cols]
	}
}
