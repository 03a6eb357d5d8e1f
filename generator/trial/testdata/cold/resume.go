package cold

// A Series has its samples behind a pointer.
type Series struct{ Samples []float64 }

// The source goes on with the count that the region has reached.
//
// call vector: &Series{Into(Plain[float64](n), Positive(n, 1))}, 3
// call vector: &Series{Into(Plain[float64](n), Positive(n, 0.6))}, 3
//
//futgen:entry
func Halve(s *Series, skip int) (large, at int, err error) {
	for i := skip; i < len(s.Samples)-1; i++ { // want "parallel and vectorised"
		if s.Samples[i] < 0 {
			return large, i, ErrNegative
		}
		if s.Samples[i] > 3 {
			large++
		}
		s.Samples[i] /= 2
	}
	return large, -1, nil
}

// Either an index or an error may stop it, whichever comes first.
//
// call parallel: Plain[float64](n), Positive(n, 0.5), Indices(n, n), n
// call parallel: at := Indices(n, n); copy(at[n-n/4:], []int{-1}); Plain[float64](n), Positive(n, 0.5), at, n
// call parallel any: at := Indices(n, n); copy(at[n/4:], []int{-1}); Plain[float64](n), Positive(n, 0.5), at, n
//
//futgen:entry
func Choose(dst, x []float64, at []int, n int) (int, error) {
	for i := range n { // want "is parallel"
		if x[i] < 0 {
			return i, ErrNegative
		}
		dst[i] = x[at[i]]
	}
	return n, nil
}

// Only the cold path reads the count, so the region does not hand it back, and the source must start again.
//
// call fallback: Into(Plain[float64](n), Positive(n, 0.5))
//
//futgen:entry
func Forgets(x []float64) (int, error) {
	large := 0
	for i, v := range x { // want "parallel and vectorised"
		if v < 0 {
			return large, ErrNegative
		}
		if v > 3 {
			large++
		}
		x[i] = v / 2
	}
	return 0, nil
}

// A copy that starts in the middle would need the name that this hides.
//
// call vector: Into(Plain[float64](n), Positive(n, 1)), 2
// call fallback: Into(Plain[float64](n), Positive(n, 0.5)), 2
//
//futgen:entry
func Hides(x []float64, len float64) error {
	for i, v := range x { // want "parallel and vectorised"
		if v < 0 {
			return ErrNegative
		}
		x[i] = v / len
	}
	return nil
}

// The ends of the range are split off, and the last of them is not where the region stops.
//
// call vector: Plain[float64](n), Positive(n, 1)
// call vector: Plain[float64](n), Positive(n, 0.5)
//
//futgen:entry
func Spread(dst, x []float64) error {
	for i := range x { // want "parallel and vectorised"
		if x[i] < 0 {
			return ErrNegative
		}
		dst[i] = x[max(i-1, 0)] + x[min(i+1, len(x)-1)]
	}
	return nil
}
