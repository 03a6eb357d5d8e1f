package loops

// The counters outlive the loop.
//
// call parallel: Plain[int64](3*n), Plain[int64](2*n)
//
//futgen:entry
func Cursors(x, y []int64) (i, at int) {
	for i < len(x) { // want "is parallel"
		y[at+1] = x[i]
		i += 3
		at += 2
	}
	return i, at
}
