package affine

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// expr returns the constant plus coefs[i] times variable i.
func expr(constant int64, coefs ...int64) Expr {
	e := Constant(constant)
	for v, coef := range coefs {
		e = e.Plus(Term(coef, Var(v)))
	}
	return e
}

func atLeastZero(constant int64, coefs ...int64) Constraint {
	return Constraint{Expr: expr(constant, coefs...)}
}

func zero(constant int64, coefs ...int64) Constraint {
	return Constraint{Expr: expr(constant, coefs...), Equality: true}
}

func below(n Var) func(Var) bool { return func(v Var) bool { return v < n } }

func TestExpr(t *testing.T) {
	x, y := Term(1, 0), Term(1, 7)
	huge := Constant(math.MaxInt64)
	for want, e := range map[string]Expr{
		"0":                   x.Minus(x),
		"2*v0 - v7 + 3":       y.Times(-1).Plus(Constant(3)).Plus(x).Plus(x),
		"-3*v0 + 3*v7 - 6":    x.Minus(y).Plus(Constant(2)).Times(-3),
		"v7":                  x.Times(0).Plus(y).Plus(Term(0, 3)),
		"9223372036854775807": huge.Minus(x).Plus(x),
		"overflow":            huge.Plus(Constant(1)).Times(0),
	} {
		if e.String() != want {
			t.Errorf("got %v, want %s", e, want)
		}
	}
	if e := expr(5, 2, 0, -1); e.Const() != 5 || e.Coef(2) != -1 || e.Coef(1) != 0 || len(maps.Collect(e.Terms())) != 2 {
		t.Errorf("wrong parts of %v", e)
	}
}

func TestLinearDetectsOverflow(t *testing.T) {
	edges := []int64{0, 1, -1, 2, 3, -1 << 31, 1 << 32, 3037000500, 1 << 62, -1 << 62, math.MaxInt64, -math.MaxInt64, math.MinInt64}
	rng := rand.New(rand.NewPCG(1, 1))
	pick := func() int64 { return edges[rng.IntN(len(edges))] }
	for range 20000 {
		a, x, b, y := pick(), pick(), pick(), pick()
		p, q := new(big.Int).Mul(big.NewInt(a), big.NewInt(x)), new(big.Int).Mul(big.NewInt(b), big.NewInt(y))
		sum := new(big.Int).Add(p, q)
		fits := max(p.BitLen(), q.BitLen(), sum.BitLen()) <= 63
		if got, ok := linear(a, x, b, y); ok != fits || ok && got != sum.Int64() {
			t.Fatalf("linear(%d, %d, %d, %d) = %d, %t; the sum is %v", a, x, b, y, got, ok, sum)
		}
	}
}

func TestIsEmpty(t *testing.T) {
	overflowed := Constraint{Expr: Term(math.MaxInt64, 0).Times(2)}
	for _, test := range []struct {
		name string
		set  Set
		want Answer
	}{
		{"no constraints", nil, No},
		{"even equals odd", Set{zero(1, 2, -2)}, Yes},
		{"coprime steps", Set{zero(1, 6, 10, 15)}, No},
		{"triangle between the points", Set{atLeastZero(-1, 3, -1), atLeastZero(2, -3, -1), atLeastZero(0, 0, 1)}, Yes},
		{"endless prism between the points", Set{atLeastZero(-1, 3, -1, 5), atLeastZero(2, -3, -1, -1), atLeastZero(0, 0, 1, -2)}, Yes},
		{"rows of a wide matrix", Set{zero(0, 1_000_003, 1), atLeastZero(-1, 1), atLeastZero(1_000_002, 0, 1)}, Yes},
		{"overflow beside the proof", Set{
			atLeastZero(math.MaxInt64, -1), atLeastZero(math.MaxInt64, 1), atLeastZero(-1, 1, -1), atLeastZero(0, -1, 0, 1), atLeastZero(0, 0, 1, -1),
		}, Yes},
		{"overflowed input", Set{atLeastZero(-1), overflowed}, Unknown},
		{"least integer", Set{{Expr: Term(math.MinInt64, 0)}}, Unknown},
	} {
		if got := test.set.IsEmpty(); got != test.want {
			t.Errorf("%s: %v is empty: %v, want %v", test.name, test.set, got, test.want)
		}
	}
}

func TestProjectAndShadow(t *testing.T) {
	for _, test := range []struct {
		name          string
		set           Set
		kept          Var
		union, shadow string
	}{
		{"stride", Set{zero(-1, 1, -3), atLeastZero(0, 0, 1)}, 1, "[{v0 - 3*v1 - 1 == 0, v0 - 1 >= 0}]", "{v0 - 1 >= 0}"},
		{"tile", Set{atLeastZero(0, 1, -32), atLeastZero(31, -1, 32)}, 1, "[{}]", "{}"},
		{"triangle", Set{atLeastZero(0, 0, 0, 1), atLeastZero(-1, 0, 1, -1), atLeastZero(-1, 1, -1), atLeastZero(0, 1)}, 2,
			"[{v0 - v1 - 1 >= 0, v1 - 1 >= 0}]", "{v0 - v1 - 1 >= 0, v1 - 1 >= 0}"},
		{"empty", Set{zero(0, 1, -2), zero(1, 1, 0, -2)}, 1, "[]", "{-1 >= 0}"},
	} {
		if union, ok := test.set.Project(below(test.kept)); !ok || fmt.Sprint(union) != test.union {
			t.Errorf("%s: projection is %v, %t; want %s", test.name, union, ok, test.union)
		}
		if shadow, ok := test.set.Shadow(below(test.kept)); !ok || shadow.String() != test.shadow {
			t.Errorf("%s: shadow is %v, %t; want %s", test.name, shadow, ok, test.shadow)
		}
	}
}

func TestBudget(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var dense Set
	for range 60 {
		coefs := make([]int64, 12)
		for i := range coefs {
			coefs[i] = rng.Int64N(19) - 9
		}
		dense = append(dense, atLeastZero(100, coefs...))
	}
	_, projected := dense.Project(below(1))
	_, shadowed := dense.Shadow(below(1))
	if answer := dense.IsEmpty(); answer != Unknown || projected || shadowed || dense.Implies(atLeastZero(-1)) {
		t.Errorf("empty: %v, projected: %t, shadowed: %t; want the budget to run out", answer, projected, shadowed)
	}
}

// dependence is the question whether a[64*i+j] is written in one iteration of a triangular nest and read, a row
// further down, in a later one.
func dependence() Set {
	v := func(i Var) Expr { return Term(1, i) }
	n, m, steps, gap := v(0), v(1), v(2), v(9)
	s := Set{LessEq(m, Constant(64)), Equal(gap, v(6).Minus(v(3))), Less(Expr{}, gap)}
	for _, first := range []Var{3, 6} {
		t, i, j := v(first), v(first+1), v(first+2)
		s = append(s, LessEq(Expr{}, t), Less(t, steps), LessEq(Expr{}, i), Less(i, n), LessEq(i, j), Less(j, m))
	}
	return append(s, Equal(v(4).Times(64).Plus(v(5)), v(7).Times(64).Plus(v(8)).Plus(Constant(64))))
}

func BenchmarkIsEmpty(b *testing.B) {
	s := dependence()
	for b.Loop() {
		s.IsEmpty()
	}
}

func BenchmarkProject(b *testing.B) {
	s := dependence()
	for b.Loop() {
		s.Project(below(3))
	}
}

func BenchmarkShadow(b *testing.B) {
	s := dependence()
	for b.Loop() {
		s.Shadow(below(3))
	}
}

func TestImpliesLeavesItsSetAlone(t *testing.T) {
	whole := Set{atLeastZero(0, 1), atLeastZero(5, -1)}
	want := whole.String()
	if !whole[:1].Implies(atLeastZero(1, 1)) || whole.String() != want {
		t.Errorf("the set is now %v", whole)
	}
}

func TestProjectFlattenedIndex(t *testing.T) {
	// It takes two rows, two columns and two steps.
	want := Set{atLeastZero(-2, 1), atLeastZero(-2, 0, 1), atLeastZero(64, 0, -1), atLeastZero(-2, 0, 0, 1)}
	union, ok := dependence().Project(below(3))
	if !ok || len(union) != 1 {
		t.Fatalf("the projection is %v, %t", union, ok)
	}
	for _, c := range want {
		if !union[0].Implies(c) {
			t.Errorf("%v does not imply %v", union[0], c)
		}
	}
	for _, c := range union[0] {
		if !want.Implies(c) {
			t.Errorf("%v has the excess constraint %v", union[0], c)
		}
	}
}
