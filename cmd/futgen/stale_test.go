//go:build unix

package main

import "testing"

func TestStaleOutputFailsAtBuildOrStartUp(t *testing.T) {
	u := newUser(t)
	u.module("example.com/m")
	u.unpack("stale", "m")
	u.expect("cd k; futgen -cuda=false -explain >explained; grep -om1 'the type of .*' explained", "the type of Rows differs from platform to platform")
	u.expect("go vet ./... && GOARCH=386 go vet ./k/gen/mix && go run . && go run -tags wide .", "")

	const beside, bridge = "regenerate_on_error.go", "0_futgen_bridge.go"
	for _, c := range []struct{ file, from, to, why string }{
		{"k/k.go", "Real  float32", "Real  float64", beside},
		{"k/k.go", "Alias = float32", "Alias = int32", beside},
		{"k/k.go", "X, Y float32", "Y, X float32", beside},
		{"k/k.go", "mass, charge float64", "mass, spin, charge float64", bridge},
		{"k/k.go", "lock   sync.Mutex", "lock   sync.RWMutex", bridge},
		{"k/k.go", "Scale float32", "Scale float64", beside},
		{"k/k.go", "Taps = 3", "Taps = 4", beside},
		{"k/k.go", "bias = 0.1", "bias = 0.100000001", beside},
		{"k/k.go", "make([]float32", "make([]int8", beside},
		{"k/k.go", "Count   int", "Count   uint8", beside},
		{"k/k.go", "make([]int32", "make([]int8", "0_futgen_shift_" + beside},
		{"k/k.go", "[]uint16", "[]uint8", beside},
		{"grid/grid.go", "Unit = 2.5", "Unit = 2", beside},
		{"grid/grid.go", "first, step int", "step, first int", "futgen: grid.Grid.first has changed"},
		{"grid/grid.go", "value, weight float64", "value float64", "futgen: grid.Grid.cells.* has changed"},
		{"grid/grid.go", "value, weight float64", "value, weight int64", "futgen: grid.Grid.cells.*.value has changed"},
		{"grid/grid.go", "First  A\n\tSecond B", "Second B\n\tFirst  A", "futgen: grid.Pair[float32,int8].First has changed"},
		{"grid/grid.go", "A int32", "A int64", "futgen: []grid.edge.* has changed"},
		{"grid/grid.go", "B int32", "B float32", "futgen: []grid.face.*.B has changed"},
		{"grid/grid.go", "C int32", "C, c int32", "futgen: func() []grid.corner.0.* has changed"},
		{"grid/grid.go", "D int32", "d, D int32", "[]grid.hole.0.* has changed"},
		{"grid/grid.go", "Name string", "Name, Unit string", "futgen: k.Labelled.Values has changed"},
		{"grid/grid.go", "ID int", "ID, Kind int", "futgen: grid.Tag has changed"},
		{"grid/grid.go", "Year int", "Year, Day int", "futgen: grid.Maker has changed"},
	} {
		undo := u.edit(c.file, c.from, c.to)
		u.fails("go run . # with "+c.to, c.why)
		undo()
	}

	// Another package may add a field that moves nothing, and change what only a cold path uses.
	u.edit("grid/grid.go", "Text string", "Author, Text string")
	u.edit("grid/grid.go", `"v1"`, `"v2"`)
	u.edit("grid/grid.go", "[]cell\n", "[]cell\n\tname string\n")
	u.expect("go run .", "")

	// No stale assertion stands in the way of generating.
	u.edit("k/k.go", "mass, charge float64", "charge float64")
	u.edit("k/k.go", "make([]int32", "make([]int8")
	u.expect("(cd k; futgen -cuda=false >/dev/null) && go run .", "")
}

func TestOutputOfOtherPackagesDoesNotMatter(t *testing.T) {
	u := newUser(t)
	u.module("example.com/m")
	u.unpack("stale", "chain")
	u.expect("go generate ./... && cd a && futgen -cuda=false -check", "") // it was missing
	u.edit("c/c.go", "gain", "boost")
	u.expect("cd a; futgen -cuda=false -check", "") // it is stale
	u.edit("b/0_futgen_total_entry.go", "package b", "<<<<<<< ours\npackage b")
	u.expect("cd a; futgen -cuda=false -check", "") // it is broken
	u.expect("go generate ./... && go build ./...", "")
}
