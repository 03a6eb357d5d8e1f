package borders

// call compiled: Rows(Plain[uint8](n), rows, cols), Rows(Plain[uint8](n), rows, cols)
// call: x := Rows(Plain[uint8](n), rows, cols); x, x
// call panics: Rows(Plain[uint8](n), rows, cols/2), Rows(Plain[uint8](n), rows, cols)
//
//futgen:entry
func Threshold(y, x [][]uint8) {
	for r := range x { // want "is parallel"
		for c := range x[r] { // want "vectorised"
			if x[r][c] > 100 {
				y[r][c] = 255
			} else {
				y[r][c] = 0
			}
		}
	}
}

// Survive reads the middle of its stencil only in a branch.
//
// call vector: Small[uint8](n), Small[uint8](n)
//
//futgen:entry
func Survive(y, x []uint8) {
	for i := 1; i < len(x)-1; i++ { // want "parallel and vectorised"
		if around := x[i-1] + x[i+1]; around == 3 || around == 2 && x[i] == 1 {
			y[i] = 1
		} else {
			y[i] = 0
		}
	}
}

// Twins must keep the order of its accesses, since its slices may be the same.
//
// call vector: Small[int32](n), Small[int32](n), Small[int32](n)
// call: x := Small[int32](n); x, x, Small[int32](n)
// call: x := Small[int32](n); x, Small[int32](n), x
// call: x := Small[int32](n); Small[int32](n), x, x
//
//futgen:entry
func Twins(x, y, z []int32) {
	for i := range x { // want "parallel and vectorised"
		if x[i] > 1 {
			y[i] = 1
			z[i] = x[i] + 5
		} else {
			y[i] = 2
			z[i] = 8
		}
	}
}
