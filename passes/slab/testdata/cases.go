package cases

import "github.com/futgen/futgen/runtimes/soac"

// want: alloc alloc:uninit loop{ loop }
//
//futgen:entry
func Table(m, n int) [][]int {
	return soac.Tabulate(m, func(i int) []int { return soac.Tabulate(n, func(j int) int { return 10*i + j }) })
}

// want: alloc alloc loop
//
//futgen:entry
func WithRoom(m int) [][]int {
	rows := make([][]int, m)
	for i := 1; i < m; i++ {
		rows[i] = make([]int, 1, 3)
		rows[i][0] = i
	}
	return rows
}

// want: alloc alloc:uninit loop
//
//futgen:entry
func Appended(x []int) [][]int {
	var rows [][]int
	for _, v := range x {
		rows = append(rows, []int{v, -v})
	}
	return rows
}

// want: loop alloc if{ alloc:uninit loop{ loop } | loop{ alloc:uninit loop } }
//
//futgen:entry
func MayFail(m [][]int) [][]int { return soac.Transpose(m) }

// want: alloc loop{ alloc:uninit loop }
//
//futgen:entry
func Ragged(n int) [][]int { return soac.Tabulate(n, soac.Iota) }

// want: alloc loop{ alloc:uninit loop }
//
//futgen:entry
func KeepsSome(x []int, n int) [][]int {
	rows := make([][]int, len(x))
	for i, v := range x {
		if row := soac.Replicate(n, v); v > 50 {
			rows[i] = row
		}
	}
	return rows
}

// want: alloc loop{ alloc:uninit loop }
//
//futgen:entry
func KeepsTwo(m, n int) [][]int {
	rows := make([][]int, 2)
	for i := range m {
		rows[i%2] = soac.Replicate(n, i)
	}
	return rows
}

// want: alloc loop{ alloc:uninit loop }
//
//futgen:entry
func Stops(x []int, n int) [][]int {
	rows := make([][]int, len(x))
	for i, v := range x {
		if rows[i] = soac.Replicate(n, v); v > 50 {
			break
		}
	}
	return rows
}
