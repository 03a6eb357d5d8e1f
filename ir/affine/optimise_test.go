package affine

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// boxed returns a random set within the cube of three variables from -4 to 4.
func boxed(rng *rand.Rand) (s Set) {
	for v := range Var(3) {
		s = s.And(LessEq(Constant(-4), Term(1, v)), LessEq(Term(1, v), Constant(4)))
	}
	for range 1 + rng.IntN(4) {
		s = append(s, randomConstraint(rng, 3, 5))
	}
	return s
}

func TestLexMinAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		s := boxed(rng)
		var want, got []int64
		for p := range cube(3, 4) {
			if x := p[:3]; slices.Min(x) >= 0 && holds(s, p, 3) && (want == nil || slices.Compare(x, want) < 0) {
				want = slices.Clone(x)
			}
		}
		least, found := s.LexMin()
		if found == Yes {
			got = []int64{least[0], least[1], least[2]}
		}
		if found == Unknown || !slices.Equal(got, want) {
			t.Fatalf("%v: got %v (%v), want %v", s, got, found, want)
		}
	}
}

func TestLexMinGivesUpOnOverflow(t *testing.T) {
	const big = 1 << 40
	s := Set{atLeastZero(-big, big+1, big-1), atLeastZero(-big, -big-3, big+7), atLeastZero(5, big-9, -big+2)}
	if least, found := s.LexMin(); found != Unknown {
		t.Errorf("got %v (%v)", least, found)
	}
}

// An expression that is negative at no generator is negative at no point; and every generator keeps the constraints.
func TestGeneratorsSpanTheSet(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		s := boxed(rng)[rng.IntN(7):] // often unbounded
		generators, ok := s.Generators()
		if !ok {
			t.Fatalf("%v is too hard", s)
		}
		isValid := func(e Expr) bool {
			return !slices.ContainsFunc(generators, func(g Generator) bool {
				sign, _ := g.Sign(e)
				return sign < 0
			})
		}
		used := map[Var]bool{}
		for _, c := range s.Inequalities() {
			if !isValid(c.Expr) {
				t.Fatalf("%v: a generator breaks %v", s, c)
			}
			for v := range c.Expr.Terms() {
				used[v] = true
			}
		}
		for range 10 {
			c := Constraint{Expr: randomConstraint(rng, 3, 5).Expr.Plus(Constant(rng.Int64N(20)))}
			if len(used) == 3 && isValid(c.Expr) && !s.Implies(c) {
				t.Fatalf("%v: the generators %v miss a point that breaks %v", s, generators, c)
			}
		}
	}
}

func TestMinusAndGivenAgreeWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		a, b, c := boxed(rng), boxed(rng), boxed(rng)
		rest, ok := Union{a, b}.Minus(c)
		if !ok {
			t.Fatalf("%v and %v minus %v is too hard", a, b, c)
		}
		given := a.Given(c)
		for p := range cube(3, 4) {
			in := func(s Set) bool { return holds(s, p, 3) }
			if slices.ContainsFunc(rest, in) != ((in(a) || in(b)) && !in(c)) {
				t.Fatalf("%v and %v minus %v is wrong at %v", a, b, c, p)
			}
			if in(c) && in(given) != in(a) {
				t.Fatalf("%v given %v is wrong at %v", a, c, p)
			}
		}
	}
}

func TestSubstituteIsSimultaneous(t *testing.T) {
	swapped := expr(1, 2, 3).Substitute(func(v Var) Expr { return Term(1, 1-v) })
	if got, want := swapped.Replace(0, expr(1, 1, 1)).String(), "3*v0 + 5*v1 + 4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
