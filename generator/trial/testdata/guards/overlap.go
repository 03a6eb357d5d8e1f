// Package guards tests what a region assumes, and what happens when that is false.
package guards

// call vector: Wild[float32](n), Wild[float32](n), 1.5
// call vector: x := Wild[float32](n); x, x, 1.5
// call vector: x := Wild[float32](2*n); x[:n], x[n:], 1.5
// call fallback: x := Plain[float32](n+1); x[1:], x[:n], 1.5
// call fallback: x := Plain[float32](2*n+1); x[max(n-1, 0):][:n], x[:n], 1.5
// call fallback panics: Plain[float32](n+1), Plain[float32](n), 1.5
//
//futgen:entry
func Scale(y, x []float32, by float32) {
	for i := range y { // want "parallel and vectorised"
		y[i] = float32(by*x[i]) + y[i]
	}
}

// The same slice twice would make each iteration depend on the one before.
//
// call vector: Plain[int32](n), Plain[int32](n)
// call fallback: x := Plain[int32](n); x, x
//
//futgen:entry
func Smooth(y, x []int32) {
	for i := 1; i < len(x)-1; i++ { // want "parallel and vectorised"
		y[i] = x[i-1] + x[i+1]
	}
}

// The second read of x must see the store to y when they are the same slice.
//
// call vector: Plain[int64](n), Plain[int64](n), Plain[int64](n)
// call: x := Plain[int64](n); Plain[int64](n), x, x
// call: x := Plain[int64](n); x, x, Plain[int64](n)
// call: x := Plain[int64](n); x, x, x
//
//futgen:entry
func Reread(z, y, x []int64) {
	for i := range x { // want "parallel and vectorised"
		y[i] = x[i] + 1
		z[i] = x[i] * 3
		y[i] ^= 5
	}
}

// call vector: Rows(Plain[int32](n), rows, cols), Plain[int32](cols)
// call fallback: m := Rows(Plain[int32](n+cols), rows+1, cols); m[0] = m[rows]; m, Plain[int32](cols)
// call fallback: m := Rows(Plain[int32](n+cols), rows+1, cols); m, m[rows/2]
// call panics: m := Rows(Plain[int32](n+cols), rows+1, cols); m[rows/2] = m[rows/2][:max(cols-1, 0)]; m, Plain[int32](cols)
//
//futgen:entry
func AddToRows(m [][]int32, v []int32) {
	for i := range m { // want "is parallel"
		for j := range v { // want "vectorised"
			m[i][j] += v[j]
		}
	}
}

// Amplifier is read through a pointer.
type Amplifier struct{ Gain, Bias int32 }

// call vector: &Amplifier{3, 4}, Plain[int32](n)
// call fallback panics: nil, Plain[int32](n)
//
//futgen:entry
func (a *Amplifier) Amplify(x []int32) {
	for i := range x { // want "parallel and vectorised"
		x[i] = x[i]*a.Gain + a.Bias
	}
}

// A load looks invariant, until the loop writes to it.
//
// call vector: Plain[int32](n), &Plain[int32](1)[0]
// call fallback: x := Plain[int32](n+1); x, &x[n/2]
//
//futgen:entry
func AddPointee(x []int32, p *int32) {
	for i := range x { // want "parallel and vectorised"
		x[i] += *p
	}
}

// call alone: Plain[int32](n)
//
//futgen:entry
func SubtractFirst(x []int32) {
	for i := range x { // want `x\[0\]`
		x[i] -= x[0]
	}
}
