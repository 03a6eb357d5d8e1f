// Package interptest tests passes: against the text that they should give, and by running random programs before
// and after them.
package interptest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/check"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/ir/irtext"
)

// A Pass changes a program in place.
type Pass func(*ir.Program) error

// Parse returns the program that text stands for, which must be valid.
func Parse(t testing.TB, text string) *ir.Program {
	t.Helper()
	p, err := irtext.Parse(text)
	if err == nil {
		err = check.Program(p)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return p
}

// A Case is the text of a program before a pass, and after it. An empty After means no change.
type Case struct{ Name, Before, After string }

// Rewrites checks that pass gives each After, but for the names of values. Every text follows the declarations.
func Rewrites(t *testing.T, pass Pass, declarations string, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if c.After == "" {
				c.After = c.Before
			}
			got, want := Parse(t, declarations+"\n"+c.Before), Parse(t, declarations+"\n"+c.After)
			apply(t, pass, got)
			if anonymous(got) != anonymous(want) {
				t.Errorf("got\n%s\nwant\n%s", irtext.Print(got), irtext.Print(want))
			}
		})
	}
}

func anonymous(p *ir.Program) string {
	p = p.Clone()
	for _, f := range p.Funcs {
		for v := range (&ir.Stmt{Blocks: []*ir.Block{f.Body}}).Inside() {
			v.Name = ""
		}
	}
	return irtext.Print(p)
}

func apply(t *testing.T, pass Pass, p *ir.Program) {
	t.Helper()
	before := p.Clone()
	err := pass(p)
	if err == nil {
		err = check.Program(p)
	}
	if err != nil {
		t.Fatalf("%v\nbefore\n%s\nafter\n%s", err, irtext.Print(before), irtext.Print(p))
	}
}

// Preserves checks that pass keeps the meaning of count random programs.
func Preserves(t *testing.T, pass Pass, count int) {
	t.Helper()
	for seed := range uint64(count) {
		Compare(t, pass, Random(seed), 8)
	}
}

// Compare checks that pass keeps the meaning of the region of p on several random inputs. Each pointer refers to
// [Elements] elements of type I64, and sometimes all refer to the same ones.
func Compare(t *testing.T, pass Pass, p *ir.Program, inputs int) {
	t.Helper()
	after := p.Clone()
	apply(t, pass, after)
	for seed := range uint64(inputs) {
		if got, want := outcome(after, seed), outcome(p, seed); got != want {
			t.Fatalf("got  %s\nwant %s\nbefore\n%s\nafter\n%s", got, want, irtext.Print(p), irtext.Print(after))
		}
	}
}

// Elements is the length of each array of a random program.
const Elements = 4

// outcome describes all that can be seen of one run.
func outcome(p *ir.Program, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var m interp.Machine
	var args, pointers []uint64
	for _, v := range p.Region().Body.Params {
		switch {
		case v.Type == ir.Version:
			args = append(args, 0)
		case v.Type != ir.Ptr:
			args = append(args, Constant(random, v.Type).Bits())
		case len(pointers) > 0 && seed%2 == 1:
			args = append(args, pointers[0])
		default:
			elems := make([]uint64, Elements)
			for i := range elems {
				elems[i] = Constant(random, ir.I64).Bits()
			}
			pointers = append(pointers, m.Alloc(ir.I64, elems...))
			args = append(args, pointers[len(pointers)-1])
		}
	}
	results, err := m.Run(p.Region(), args...)
	if stop, ok := errors.AsType[*interp.Stop](err); ok {
		return fmt.Sprintf("%#x stops: %v", args, stop)
	}
	for i, v := range p.Region().Body.Yield {
		if v.Type.IsFloat() {
			results[i] = v.Type.BitsOf(v.Type.FloatOf(results[i])) // all NaNs are alike
		}
	}
	for _, pointer := range pointers {
		results = append(results, m.Read(ir.I64, pointer)...)
	}
	return fmt.Sprintf("%#x gives %#x", args, results)
}

var awkwardFloats = []float64{
	0, math.Copysign(0, -1), 1, -1, 2, 0.5, 0.1, -2.5, 3, 1<<24 + 1, 1e30,
	math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64, math.MaxFloat32, math.Inf(1), math.Inf(-1), math.NaN(),
}

// Constant returns a constant of type t, most often one at which arithmetic goes wrong.
func Constant(random *rand.Rand, t ir.Type) *ir.Value {
	switch {
	case t == ir.Bool:
		return ir.Const(t, random.Uint64N(2))
	case t.IsFloat() && random.IntN(4) == 0:
		return ir.Float(t, random.NormFloat64())
	case t.IsFloat():
		return ir.Float(t, pick(random, awkwardFloats...))
	}
	least, greatest := t.Limits()
	return ir.Const(t, pick(random, 0, 0, 1, 1, 2, 3, 7, 255, 256, math.MaxUint64, uint64(least), greatest, random.Uint64()))
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
