package schedule

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir/affine"
)

func TestDependences(t *testing.T) {
	for body, want := range map[string]string{
		"a[i] = a[i]":     "",
		"a[2*i] = a[1]":   "",
		"a[i] = a[i-1]":   "flow",
		"a[i] = a[i+1]":   "anti",
		"a[f()] = 0":      "output",
		"sum += a[i]":     "reduction",
		"sum += sum":      "anti flow reduction",
		"a[i] = 0; s = s": "anti flow output",
	} {
		var kinds []string
		for _, d := range parse("for i := range span(0, n) {" + body + "}").Dependences() {
			kinds = append(kinds, d.Kind.String())
		}
		if slices.Sort(kinds); strings.Join(kinds, " ") != want {
			t.Errorf("%s has the dependences %q, want %q", body, kinds, want)
		}
	}
}

func TestUpdatesUnderDifferentOperatorsKeepTheirOrder(t *testing.T) {
	s := parse("x += 1; x += 2")
	s.Statements[1].Accesses[0].Operator = 1
	if d := s.Dependences(); len(d) != 1 || d[0].Kind != Flow {
		t.Errorf("got %v, want one flow dependence", d)
	}
}

func TestPrivateLoops(t *testing.T) {
	for body, want := range map[string]int{
		"for j := range span(0, n) { x = 0; a[j] = x }":  2,
		"x = 0; for j := range span(0, n) { x += a[j] }": 1,
		"x |= 0; a[i] = x":             0,
		"if i < 3 { x = 0 }; a[i] = x": 0,
		"for j := range span(0, n) { x[j] = 0 }; for j := range span(0, n) { y = x[j] }": 1,
		"for j := range span(1, n) { x[j] = 0 }; for j := range span(0, n) { y = x[j] }": 0,
		"x[0] = 0; for j := range span(1, n) { x[j] = x[j-1] }":                          1,
		"for j := range span(0, n) { x[2*j] = 0 }; for j := range span(0, n) { y=x[j] }": 0,
		"x[f()] = 0; y = x[f()]": 0,
	} {
		if got := parse("for i := range span(0, m) {" + body + "}").PrivateLoops(0); got != want {
			t.Errorf("%s: x is private in %d loops, want %d", body, got, want)
		}
	}
}

func TestLiveIn(t *testing.T) {
	s := parse("for i := range span(0, 8) { a[i] = a[i-2] }; for i := range span(0, 5) { a[i] = 0 }")
	points := func(u affine.Union) (all []int64) {
		for i := range int64(10) {
			if slices.ContainsFunc(u, func(s affine.Set) bool {
				return s.And(affine.Equal(index(0), affine.Constant(i))).IsEmpty() == affine.No
			}) {
				all = append(all, i)
			}
		}
		return all
	}
	if got, want := fmt.Sprint(points(s.LiveIn(Ref{0, 0}, 0))), "[0 1]"; got != want {
		t.Errorf("live in are %s, want %s", got, want)
	}
}

func TestVerifierRejectsWrongTrees(t *testing.T) {
	s := parse("for i := range span(0, n) { for j := range span(0, n) { a[i][j] = b[i-1][j+1]; b[i][j] = a[i][j] } }")
	loop := func(row affine.Expr, size int64) Member { return Member{Rows: []affine.Expr{row, row}, Size: size} }
	band := func(child Tree, members ...Member) Tree { return &Band{Members: members, Child: child} }
	i, j, body := loop(index(0), 1), loop(index(1), 1), Sequence{Leaf(0), Leaf(1)}
	if err := s.verify(band(band(body, j), i), s.Dependences()); err != nil {
		t.Errorf("the original order: %v", err)
	}
	for name, tree := range map[string]Tree{
		"interchanged":    band(band(body, i), j),
		"reversed":        band(band(body, j), loop(index(0).Times(-1), 1)),
		"tiled":           band(band(band(body, j), i), loop(index(0), 4), loop(index(1), 4)),
		"distributed":     Sequence{band(Leaf(0), i, j), band(Leaf(1), i, j)},
		"swapped":         band(band(Sequence{Leaf(1), Leaf(0)}, j), i),
		"without a leaf":  band(Leaf(0), i, j),
		"with one double": band(Sequence{Leaf(0), Leaf(0)}, i, j),
	} {
		if s.verify(tree, s.Dependences()) == nil {
			t.Errorf("the tree %s passes", name)
		}
	}
}
