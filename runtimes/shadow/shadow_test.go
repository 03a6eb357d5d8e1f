package shadow

import (
	"reflect"
	"runtime"
	"testing"
	"unsafe"
)

type model struct {
	Rows  [][]float64
	scale *float32
	Count int
	IDs   []int
	Pairs [2]struct{ X float64 }
}

func sample() model {
	return model{[][]float64{{1, 2}, nil, {3}}, new(float32(4)), 5, []int{6}, [2]struct{ X float64 }{{7}, {8}}}
}

func TestZeroKeepsOnlyTheShape(t *testing.T) {
	want := model{Rows: [][]float64{{0, 0}, nil, {0}}, scale: new(float32)}
	if got := Zero(sample(), false); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAddReachesEveryFloat(t *testing.T) {
	want := model{Rows: [][]float64{{2, 4}, nil, {6}}, scale: new(float32(8)), Pairs: [2]struct{ X float64 }{{14}, {16}}}
	if got := Add(Copy(sample()), sample()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFitPanicsOnAnotherShape(t *testing.T) {
	for name, change := range map[string]func(*model){
		"a shorter row": func(m *model) { m.Rows[0] = m.Rows[0][:1] },
		"fewer rows":    func(m *model) { m.Rows = m.Rows[:2] },
		"a nil pointer": func(m *model) { m.scale = nil },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ok := recover().(runtime.Error); !ok {
					t.Error("there was no run-time error")
				}
			}()
			tangent := sample()
			change(&tangent)
			Fit(sample(), tangent)
		})
	}
}

func TestSpareRowsShareOneBlock(t *testing.T) {
	flat := make([]float64, 9)
	zero := Zero([][]float64{flat[0:2], flat[3:5], flat[3:5]}, true)
	if cap(zero[0]) != 9 || &zero[0][:9][3] != &zero[1][0] {
		t.Error("the second row is not in the capacity of the first")
	}
	if &zero[1][0] == &zero[2][0] {
		t.Error("a repeated row has no shadow of its own")
	}
}

func TestInspectFindsWrittenOverlap(t *testing.T) {
	flat := make([]float64, 9)
	low, high, middle, rows := flat[:4], flat[4:], flat[3:5], [][]float64{flat[:2], flat[1:3]}
	for name, c := range map[string]struct {
		spare         bool
		written, read []any
		want          bool
	}{
		"adjacent":            {false, []any{&low}, []any{&high}, false},
		"within the capacity": {true, []any{&low}, []any{&high}, true},
		"only read":           {false, nil, []any{&low, &middle}, false},
		"through a chain":     {false, []any{&high}, []any{&low, &middle}, true},
		"its own rows":        {false, []any{&rows}, nil, true},
	} {
		if got := Inspect(c.spare, c.written, c.read).Overlaps; got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestShadowsOverlapAsTheOriginalsDo(t *testing.T) {
	type node struct {
		Weight float64
		Next   []float64
	}
	nodes := []node{{1, []float64{2}}, {3, nil}, {4, []float64{5, 6}}}
	first, rest, weight := nodes[:2], nodes[1:], &nodes[2].Weight
	space := Inspect(false, []any{&first}, []any{&rest, &weight}).Space()
	x, y, z := *In(space, &first), *In(space, &rest), *In(space, &weight)
	runtime.GC()
	if &x[1] != &y[0] || z != &y[1].Weight || len(y[1].Next) != 2 || unsafe.SliceData(x) == &nodes[0] || *z != 0 {
		t.Errorf("got %v, %v and %v", x, y, *z)
	}
}
