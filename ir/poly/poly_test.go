package poly_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/ir/poly"
)

const trials = 2000

// A sample is a function of three atoms, and a point at which to evaluate it.
type sample struct {
	*rand.Rand
	*poly.Table
	b     ir.Builder
	point []uint64
}

func forSamples(t *testing.T, property func(*sample) error) {
	for seed := range uint64(trials) {
		s := &sample{Rand: rand.New(rand.NewPCG(seed, 0)), Table: poly.NewTable(), b: ir.Builder{Block: &ir.Block{}}}
		for _, name := range []string{"x", "y", "z"} {
			s.b.Block.Params = append(s.b.Block.Params, &ir.Value{Type: ir.I64, Name: name})
			s.point = append(s.point, uint64(s.number()))
		}
		if err := property(s); err != nil {
			t.Fatalf("seed %d, at %d: %v", seed, s.point, err)
		}
	}
}

func (s *sample) number() int64 {
	if s.IntN(6) == 0 {
		return int64(s.Uint64()) >> s.IntN(64)
	}
	return s.Int64N(9) - 4
}

func (s *sample) value(height int) *ir.Value {
	b := &s.b
	switch pick := s.IntN(10); {
	case height == 0 && pick < 3:
		return ir.Int64(s.number())
	case height == 0:
		return b.Block.Params[pick%3]
	case pick == 0:
		return b.Op(ir.Neg, s.value(height-1))
	case pick == 1:
		return b.Op(ir.Shl, s.value(height-1), ir.Const(ir.U64, s.Uint64N(70)))
	case pick == 2:
		return b.Convert(ir.I64, b.Convert([]ir.Type{ir.U64, ir.I32}[s.IntN(2)], s.value(height-1)))
	case pick == 3:
		return b.Check(ir.True, s.value(height-1), "nothing")
	}
	return b.Op([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Mul, ir.Add, ir.Xor}[s.IntN(6)], s.value(height-1), s.value(s.IntN(height)))
}

func (s *sample) poly() poly.Poly { return s.Of(s.value(s.IntN(4))) }

func (s *sample) evaluate(v *ir.Value) int64 {
	s.b.Block.Yield = []*ir.Value{v}
	results, err := new(interp.Machine).Run(&ir.Func{Body: s.b.Block}, s.point...)
	if err != nil {
		panic(err)
	}
	return int64(results[0])
}

// exactly evaluates p without wrapping around.
func (s *sample) exactly(p poly.Poly) *big.Int {
	sum := new(big.Int)
	for _, t := range p.Terms {
		product := big.NewInt(t.Coef)
		for _, a := range t.Monomial {
			product.Mul(product, big.NewInt(s.evaluate(a.Value)))
		}
		sum.Add(sum, product)
	}
	return sum
}

func TestAValueIsCongruentToItsPolynomial(t *testing.T) {
	forSamples(t, func(s *sample) error {
		v := s.value(5)
		p := s.Of(v)
		if got, want := s.evaluate(p.Emit(&s.b)), s.evaluate(v); p.TooBig || got != want {
			return fmt.Errorf("%v is %d, not %d", p, got, want)
		}
		return nil
	})
}

func TestArithmeticIsExactOrTooBig(t *testing.T) {
	forSamples(t, func(s *sample) error {
		p, q, c := s.poly(), s.poly(), s.number()
		x, y := s.exactly(p), s.exactly(q)
		for _, op := range []struct {
			name string
			got  poly.Poly
			want *big.Int
		}{
			{"Plus", p.Plus(q), new(big.Int).Add(x, y)},
			{"Minus", p.Minus(q), new(big.Int).Sub(x, y)},
			{"Times", p.Times(q), new(big.Int).Mul(x, y)},
			{"Add", p.Add(c), new(big.Int).Add(x, big.NewInt(c))},
		} {
			if !op.got.TooBig && s.exactly(op.got).Cmp(op.want) != 0 {
				return fmt.Errorf("%s of %v and %v or %d is %v", op.name, p, q, c, op.got)
			}
		}
		return nil
	})
}

func same(p, q poly.Poly) bool {
	return p.TooBig || q.TooBig || slices.EqualFunc(p.Terms, q.Terms, func(a, b poly.Term) bool {
		return a.Coef == b.Coef && slices.Equal(a.Monomial, b.Monomial)
	})
}

func TestEqualPolynomialsHaveEqualTerms(t *testing.T) {
	forSamples(t, func(s *sample) error {
		p, q, r := s.poly(), s.poly(), s.poly()
		if !same(p.Times(q.Plus(r)), r.Times(p).Plus(q.Times(p))) || !same(p.Minus(p), poly.Poly{}) {
			return fmt.Errorf("the laws of a ring fail for %v, %v and %v", p, q, r)
		}
		return nil
	})
}

func TestThePartsMakeTheWhole(t *testing.T) {
	forSamples(t, func(s *sample) error {
		p, x := s.poly(), s.b.Block.Params[0]
		isX := func(v *ir.Value) bool { return v == x }
		quotient, remainder := p.Divide(s.Of(x).Terms[0].Monomial)
		with, without := p.Partition(isX)
		if !same(p, with.Plus(without)) || !same(with, quotient.Times(s.Of(x))) || !same(without, remainder) || remainder.Any(isX) {
			return fmt.Errorf("%v is cut into x*(%v) + %v, and into %v and %v", p, quotient, remainder, with, without)
		}
		return nil
	})
}

func TestString(t *testing.T) {
	table := poly.NewTable()
	i, n := table.Of(&ir.Value{Type: ir.I64, Name: "i"}), table.Of(&ir.Value{Type: ir.I64, Name: "n"})
	if got, want := n.Times(i.Neg().Add(2)).Add(-1).String(), "-i*n + 2*n - 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
