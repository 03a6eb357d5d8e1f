package narrow_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/check"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/passes/narrow"
	"github.com/futgen/futgen/passes/simplify"
)

func TestBytesNeedSixteenBits(t *testing.T) {
	p, err := irtext.Parse(`region f(n:i64, a:u8, b:u8) {
		r = loop 0, n, a (i, c) {
			x:i64 = convert c; y:i64 = convert b
			x4 = mul x, 4; y4 = mul y, 4; s = add x4, y4; up = add s, 4; q = div up, 8
			next:u8 = convert q
			yield true, next
		}
		yield r
	}`)
	if err != nil {
		t.Fatal(err)
	}
	if err := narrow.Run(p); err != nil {
		t.Fatal(err)
	}
	simplify.Func(p.Region())
	var ops []ir.Op
	for s := range p.Region().Body.All() {
		if s.Op.IsScalar() && s.Op != ir.Convert && s.Result().Type == ir.U16 {
			ops = append(ops, s.Op)
		}
	}
	if !slices.Equal(ops, []ir.Op{ir.Add, ir.Mul, ir.Add, ir.Shr}) {
		t.Errorf("the operations on u16 are %v in\n%s", ops, irtext.Print(p))
	}
}

func TestAgreesWithInterpreter(t *testing.T) {
	const programs = 3000
	changed := 0
	for seed := range uint64(programs) {
		r := rand.New(rand.NewPCG(seed, 1))
		source := randomProgram(r)
		simplify.RemoveDead(source.Region())
		narrowed := source.Clone()
		if err := narrow.Run(narrowed); err != nil {
			t.Fatal(err)
		}
		if err := check.Program(narrowed); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if narrowed.Region().Body.Size() > source.Region().Body.Size() {
			changed++
		}
		for range 12 {
			var args []uint64
			for _, param := range source.Region().Body.Params {
				args = append(args, awkward(r, param.Type).Bits())
			}
			want, wantErr := new(interp.Machine).Run(source.Region(), args...)
			got, err := (&interp.Machine{Groups: 2}).Run(narrowed.Region(), args...)
			if err != nil || wantErr != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d, arguments %v: got %v, %v, want %v, %v\n%s\n%s",
					seed, args, got, err, want, wantErr, irtext.Print(source), irtext.Print(narrowed))
			}
		}
	}
	if changed < programs/3 {
		t.Errorf("only %d of %d programs were narrowed", changed, programs)
	}
}

var integers = []ir.Type{ir.U8, ir.I8, ir.U16, ir.I16, ir.I32, ir.U32, ir.I64, ir.U64}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// awkward returns a constant that is often at a limit of its type, or next to a power of two.
func awkward(r *rand.Rand, t ir.Type) *ir.Value {
	least, greatest := t.Limits()
	power := uint64(1) << r.IntN(t.Bits())
	return ir.Const(t, pick(r, uint64(least), greatest, r.Uint64(), power, power-1, -power, r.Uint64N(5)))
}

// randomProgram sums a random expression of its parameters in a short loop, which may be a Screma.
func randomProgram(r *rand.Rand) *ir.Program {
	body := &ir.Block{}
	for _, t := range integers {
		body.Params = append(body.Params, &ir.Value{Type: t})
	}
	b, t := &ir.Builder{Block: body}, pick(r, integers[4:]...)
	init := b.Convert(t, pick(r, body.Params...))
	loop := b.Loop(ir.Zero(ir.I64), ir.Int64(pick[int64](r, 1, 2, 3)))
	sum, result := loop.Carry(init)
	inside := b.In(loop.Body())
	e := &expressions{r, inside, t, []*ir.Value{inside.Convert(t, loop.Index())}}
	for range 4 {
		e.values = append(e.values, inside.Convert(t, pick(r, body.Params[:pick(r, 2, 4, 8)]...)))
	}
	for range 1 + r.IntN(12) {
		e.values = append(e.values, e.next())
	}
	term := inside.Convert(t, inside.Convert(pick(r, t, pick(r, integers...)), e.values[len(e.values)-1]))
	loop.Nexts()[0], body.Yield = inside.Op(ir.Add, sum, term), []*ir.Value{b.Op(ir.Div, result, ir.Int(t, 2))}
	if r.IntN(2) == 0 {
		combine := &ir.Block{Params: []*ir.Value{{Type: t}, {Type: t}}}
		combine.Yield = []*ir.Value{b.In(combine).Op(ir.Add, combine.Params...)}
		loop.Op, loop.Blocks = ir.Screma, append(loop.Blocks, &ir.Block{Yield: []*ir.Value{ir.Zero(t)}}, combine)
	}
	return &ir.Program{Funcs: []*ir.Func{{Name: "f", Kind: ir.Region, Body: body}}}
}

// expressions builds values of one type from each other.
type expressions struct {
	r      *rand.Rand
	b      *ir.Builder
	t      ir.Type
	values []*ir.Value
}

func (e *expressions) next() *ir.Value {
	r, b := e.r, e.b
	x := pick(r, e.values[len(e.values)-1], pick(r, e.values...))
	small := ir.Int(e.t, pick[int64](r, -3, -1, 2, 4, 4, 7, 256, 257))
	y := pick(r, pick(r, e.values...), pick(r, e.values...), small, awkward(r, e.t))
	switch op := pick(r, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Neg, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor,
		ir.Not, ir.Shl, ir.Shr, ir.Shr, ir.Eq, ir.Lt, ir.Le, ir.Convert, ir.FMA); op {
	case ir.Neg, ir.Not:
		return b.Op(op, x)
	case ir.Div, ir.Rem:
		return b.Op(op, x, pick(r, small, b.Op(ir.Or, y, ir.Int(e.t, 1))))
	case ir.Shl, ir.Shr:
		return b.Op(op, x, pick(r, ir.Const(ir.U64, r.Uint64N(10)), ir.Const(ir.U64, r.Uint64N(70)), b.Convert(ir.U64, y)))
	case ir.Eq, ir.Lt, ir.Le:
		return b.Op(ir.Select, b.Op(op, x, y), pick(r, small, x), pick(r, e.values...))
	case ir.Convert:
		return b.Convert(e.t, b.Convert(pick(r, integers...), x))
	case ir.FMA: // stands for terms with a common factor
		return b.Op(pick(r, ir.Add, ir.Sub), b.Op(ir.Add, b.Op(ir.Mul, x, small), pick(r, e.values...)), b.Op(ir.Mul, y, small))
	default:
		return b.Op(op, x, y)
	}
}
