// Package rotate unrolls a time loop that swaps its buffers by the period of the swap. Each copy of the body then
// reads and writes buffers that never change, as dependence analysis needs.
//
//	loop t in 0..n (cur = a, next = b) { step next, cur; yield next, cur }
//
// becomes
//
//	loop r in 0..(n+1)/2 { step b, a; if 2*r+1 < n { step a, b } }; cur, next = the pair that n%2 selects
//
// A loop that picks its buffers by a remainder of its index, such as t%2, is unrolled likewise.
package rotate

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// maxPeriod covers the three buffers of a leapfrog scheme, and one more.
const maxPeriod = 4

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	loop, b := g.Loop, g.Before
	if loop.Op != ir.Loop || loop.Again() != ir.True || !loop.Body().HasLoop() {
		return nil
	}
	phases, remainders := phasesOf(loop), remaindersOf(g)
	if len(remainders) > 0 && len(ir.Scalars(loop.Results)) == 0 {
		phases = slices.Repeat([][]*ir.Value{loop.Inits()}, int(remainders[0].modulus))
	}
	if len(phases) < 2 {
		return nil
	}
	period, steps := ir.Int64(int64(len(phases))), b.Op(ir.Sub, loop.Hi(), loop.Lo())
	b.Assume(b.Op(ir.And, b.Op(ir.Lt, loop.Lo(), loop.Hi()), b.Op(ir.Lt, ir.Int64(0), steps)), ir.LoopRuns)
	count := b.Pieces(steps, period)
	count.Name = "rounds"

	last, finals := b.Op(ir.Rem, steps, period), slices.Clone(phases[0])
	for k, phase := range phases[1:] {
		for at, v := range phase {
			if v.Type != ir.Version {
				finals[at] = b.Op(ir.Select, b.Op(ir.Eq, last, ir.Int64(int64(k+1))), v, finals[at])
			}
		}
	}

	rounds := b.In(&ir.Block{}).Loop(ir.Int64(0), count)
	rounds.Flags, rounds.Index().Name = loop.Flags, "round"
	for k, phase := range phases {
		b := b.In(rounds.Body())
		done := b.Op(ir.Add, b.Op(ir.Mul, rounds.Index(), period), ir.Int64(int64(k)))
		step := func(b *ir.Builder) {
			m := ir.Subst{loop.Index(): b.Op(ir.Add, loop.Lo(), done)}
			m.Bind(loop.Carried(), phase)
			known := ir.Subst{}
			for _, s := range loop.Body().Stmts {
				b.Append(m.CloneStmt(s))
			}
			for _, r := range remainders {
				if int64(len(phases))%r.modulus == 0 {
					known[m[r.Value]] = ir.Int64((r.first + int64(k)) % r.modulus)
				}
			}
			known.Apply(b.Block)
		}
		if k == 0 {
			step(b)
		} else {
			b.When(b.Op(ir.Lt, done, steps), step)
		}
	}
	g.Close()
	body, results := g.Func.Body, ir.Subst{}
	body.Stmts[slices.Index(body.Stmts, loop)] = rounds
	results.Bind(loop.Results, finals)
	results.Apply(body)
	ir.Rethread(g.Func)
	return nil
}

// phasesOf returns what a loop carries into each iteration of its period. It returns nil unless the loop passes
// pointers around, and does nothing else to its scalars.
func phasesOf(loop *ir.Stmt) [][]*ir.Value {
	if !slices.ContainsFunc(loop.Results, func(v *ir.Value) bool { return v.Type == ir.Ptr }) {
		return nil
	}
	phases := [][]*ir.Value{loop.Inits()}
	for len(phases) <= maxPeriod {
		now := phases[len(phases)-1]
		next := slices.Clone(now)
		for k, v := range loop.Nexts() {
			if from := slices.Index(loop.Carried(), v); from >= 0 {
				next[k] = now[from]
			} else if v.Type != ir.Version {
				return nil
			}
		}
		if slices.Equal(next, phases[0]) {
			return phases
		}
		phases = append(phases, next)
	}
	return nil
}

// A remainder is that of a number which counts up with the loop's index, from first on.
type remainder struct {
	*ir.Value
	first, modulus int64
}

func remaindersOf(g *guard.Guard) (all []remainder) {
	// Past 2⁶³ the number would wrap around, which no loop lives to see.
	const maxFirst = 1 << 32
	for s := range g.Loop.All() {
		if s.Op != ir.Rem && s.Op != ir.And || s.Result().Type != ir.I64 || !s.Args[1].IsConst() {
			continue
		}
		modulus := s.Args[1].Int()
		if s.Op == ir.And {
			modulus = map[int64]int64{1: 2, 3: 4}[modulus]
		}
		first, fixed := g.Polys.Of(s.Args[0]).Minus(g.Polys.Of(g.Loop.Index())).Plus(g.Polys.Of(g.Loop.Lo())).Constant()
		if fixed && 0 <= first && first < maxFirst && 2 <= modulus && modulus <= maxPeriod {
			all = append(all, remainder{s.Result(), first, modulus})
		}
	}
	return all
}
