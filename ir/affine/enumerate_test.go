package affine

import (
	"iter"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// Random sets lie within radius of the origin in each variable, so their points can be listed.
const (
	maxVars = 4
	radius  = 4
	trials  = 3000
)

type point [maxVars]int64

// cube yields the points whose first n coordinates are at most r in magnitude.
func cube(n int, r int64) iter.Seq[point] {
	return func(yield func(point) bool) {
		var p point
		var fill func(i int) bool
		fill = func(i int) bool {
			if i == n {
				return yield(p)
			}
			for p[i] = -r; p[i] <= r; p[i]++ {
				if !fill(i + 1) {
					return false
				}
			}
			return true
		}
		fill(0)
	}
}

// holds reports whether s holds at p, for some value of each variable from n on, which must be part of a stride.
func holds(s Set, p point, n int) bool {
	for _, c := range s {
		value, stride := c.Expr.Const(), int64(0)
		for v, coef := range c.Expr.Terms() {
			if int(v) < n {
				value += coef * p[v]
			} else {
				stride = coef
			}
		}
		if stride != 0 {
			value %= stride
		}
		if value < 0 || c.Equality && value != 0 {
			return false
		}
	}
	return true
}

func randomConstraint(rng *rand.Rand, n int, limit int64) Constraint {
	coefs := make([]int64, n)
	for i := range coefs {
		if rng.IntN(4) > 0 {
			coefs[i] = rng.Int64N(2*limit+1) - limit
		}
	}
	return Constraint{expr(rng.Int64N(4*limit+1)-limit, coefs...), rng.IntN(7) == 0}
}

// A sample is a random set over n variables, and its points.
type sample struct {
	set    Set
	n      int
	points []point
}

func samples(rng *rand.Rand) iter.Seq[sample] {
	return func(yield func(sample) bool) {
		for range trials {
			s := sample{n: 1 + rng.IntN(maxVars)}
			limit := []int64{1, 2, 3, 7, 12}[rng.IntN(5)]
			for range 1 + rng.IntN(4) {
				c := randomConstraint(rng, s.n, limit)
				s.set = append(s.set, c)
				if rng.IntN(4) == 0 { // a thin slab, which has rational points more often than integer ones
					s.set = append(s.set, LessEq(c.Expr, Constant(rng.Int64N(limit+1))))
				}
			}
			// Half the sets are bounded by a simplex, which has no opposite faces to enumerate between.
			simplex, sum := rng.IntN(2) == 0, Expr{}
			for v := range Var(s.n) {
				x := Term(1, v)
				if sum = sum.Plus(x); simplex {
					s.set = append(s.set, LessEq(Constant(-1), x))
				} else {
					s.set = append(s.set, LessEq(Constant(-radius), x), LessEq(x, Constant(radius)))
				}
			}
			if simplex {
				s.set = append(s.set, LessEq(sum, Constant(radius+1-int64(s.n))))
			}
			for p := range cube(s.n, radius) {
				if holds(s.set, p, s.n) {
					s.points = append(s.points, p)
				}
			}
			if !yield(s) {
				return
			}
		}
	}
}

// projection returns the points of s with all but the first kept coordinates cleared.
func (s sample) projection(kept int) map[point]bool {
	projection := map[point]bool{}
	for _, p := range s.points {
		clear(p[kept:])
		projection[p] = true
	}
	return projection
}

// shear changes variables in a way that maps integer points one to one, into a space with one more dimension,
// along which the set is endless.
func shear(rng *rand.Rand, s Set, n int) Set {
	s = slices.Clone(s)
	for range 4 {
		x, y, k := Var(rng.IntN(n+1)), Var(rng.IntN(n+1)), rng.Int64N(7)-3
		for i, c := range s {
			if x != y {
				s[i].Expr = c.Expr.Plus(Term(k*c.Expr.Coef(x), y))
			}
		}
	}
	return s
}

func TestIsEmptyAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for s := range samples(rng) {
		want := No
		if len(s.points) == 0 {
			want = Yes
		}
		for _, set := range []Set{s.set, shear(rng, s.set, s.n)} {
			if got := set.IsEmpty(); got != want {
				t.Fatalf("%v is empty: %v, want %v", set, got, want)
			}
		}
	}
}

func TestImpliesAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for s := range samples(rng) {
		c := randomConstraint(rng, s.n, 2)
		want := !slices.ContainsFunc(s.points, func(p point) bool { return !holds(Set{c}, p, s.n) })
		if got := s.set.Implies(c); got != want {
			t.Fatalf("%v implies %v: %t", s.set, c, got)
		}
	}
}

func TestProjectAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	unknown := 0
	for s := range samples(rng) {
		kept := rng.IntN(s.n + 1)
		union, ok := s.set.Project(below(Var(kept)))
		if !ok {
			unknown++
			continue
		}
		for _, piece := range union {
			if piece.IsEmpty() == Yes {
				t.Fatalf("the projection of %v has the empty piece %v", s.set, piece)
			}
			checkStrides(t, piece, Var(kept))
		}
		want := s.projection(kept)
		for p := range cube(kept, radius+1) {
			if got := slices.ContainsFunc(union, func(piece Set) bool { return holds(piece, p, kept) }); got != want[p] {
				t.Fatalf("%v projects to %v, which holds %v: %t", s.set, union, p[:kept], got)
			}
		}
	}
	if unknown > trials/200 {
		t.Errorf("%d of %d projections are unknown", unknown, trials)
	}
}

// checkStrides checks that the variables from kept on occur once each, alone in an equality.
func checkStrides(t *testing.T, s Set, kept Var) {
	t.Helper()
	seen := map[Var]bool{}
	for _, c := range s {
		allowed := c.Equality
		for v := range c.Expr.Terms() {
			if v >= kept {
				if !allowed || seen[v] {
					t.Fatalf("v%d is no stride in %v", v, s)
				}
				allowed, seen[v] = false, true
			}
		}
	}
}

func TestShadowContainsProjection(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for s := range samples(rng) {
		kept := rng.IntN(s.n + 1)
		shadow, ok := s.set.Shadow(below(Var(kept)))
		if !ok {
			t.Fatalf("%v has no shadow", s.set)
		}
		want := s.projection(kept)
		for p := range cube(kept, radius+1) {
			// Only eliminating variables from a set that has points may add any.
			mayAdd := kept < s.n && len(want) > 0 && !slices.ContainsFunc(p[:], func(x int64) bool { return abs(x) > radius })
			if got := holds(shadow, p, kept); got != want[p] && !(got && mayAdd) {
				t.Fatalf("%v has the shadow %v, which holds %v: %t", s.set, shadow, p[:kept], got)
			}
		}
		for i, c := range shadow {
			var content int64
			for v, coef := range c.Expr.Terms() {
				if content = gcd(content, coef); int(v) >= kept {
					t.Fatalf("the shadow %v uses v%d", shadow, v)
				}
			}
			if content > 1 || slices.Concat(shadow[:i], shadow[i+1:]).Implies(c) {
				t.Fatalf("%v is redundant or not normalised in %v", c, shadow)
			}
		}
	}
}

// With huge coefficients an answer may be unknown, but not wrong.
func TestOverflowIsNeverWrong(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	holdsExactly := func(c Constraint, p point) bool {
		value := big.NewInt(c.Expr.Const())
		for v, coef := range c.Expr.Terms() {
			value.Add(value, new(big.Int).Mul(big.NewInt(coef), big.NewInt(p[v])))
		}
		return value.Sign() == 0 || value.Sign() > 0 && !c.Equality
	}
	answers := map[Answer]int{}
	for range 1000 {
		var s Set
		for range 3 {
			s = append(s, randomConstraint(rng, 3, 1<<(20+rng.IntN(41))))
		}
		for v := range Var(3) {
			s = append(s, LessEq(Constant(-1), Term(1, v)), LessEq(Term(1, v), Constant(1)))
		}
		want := Yes
		for p := range cube(3, 1) {
			if !slices.ContainsFunc(s, func(c Constraint) bool { return !holdsExactly(c, p) }) {
				want = No
			}
		}
		got := s.IsEmpty()
		if answers[got]++; got != want && got != Unknown {
			t.Fatalf("%v is empty: %v, want %v", s, got, want)
		}
	}
	if len(answers) != 3 {
		t.Errorf("the answers were %v, want some of each", answers)
	}
}
