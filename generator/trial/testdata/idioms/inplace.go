package idioms

// As a tail, its first loop would be slower than it is.
//
// call compiled: Plain[int32](n), 0
//
//futgen:entry
func Sieve(x []int32, limit int32) []int32 {
	kept := x[:0]
	for _, v := range x { // want "stays Go"
		if v > limit {
			kept = append(kept, v)
		}
	}
	rest := x[len(kept):]
	for i := range rest { // want "vectorised"
		rest[i] = 0
	}
	return kept
}
