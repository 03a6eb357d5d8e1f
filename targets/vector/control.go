package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// inline translates a block with the given values for its parameters, and returns what it yields. Array versions
// are left out of both.
func (v *vectoriser) inline(b *ir.Block, args ...*value) []*value {
	v.bind(b.Params, args)
	v.statements(b.Stmts)
	return v.scalars(b.Yield)
}

func (v *vectoriser) statements(stmts []*ir.Stmt) {
	outer := v.Pos
	for _, s := range stmts {
		v.Pos = s.Pos
		switch s.Op {
		case ir.If:
			v.bind(s.Results, v.branch(s))
		case ir.Loop, ir.While:
			v.bind(s.Results, v.innerLoop(s))
		case ir.Window:
			v.values[s.Result()] = v.value(s.Args[0])
		case ir.Load:
			v.values[s.Result()] = v.load(s)
		case ir.Store:
			v.store(s)
		case ir.Check:
			v.check(s)
			v.values[s.Result()] = v.value(s.Args[1])
		default:
			v.values[s.Result()] = v.compute(s)
		}
	}
	v.Pos = outer
}

// block is [vir.Builder.Block], counting the scope.
func (v *vectoriser) block(purpose string, likelihood float64, fill func(exit vir.Label)) {
	v.depth++
	v.Block(purpose, likelihood, fill)
	v.depth--
}

// loop is [vir.Builder.Loop], counting the scope and spending any fuel in each iteration.
func (v *vectoriser) loop(purpose string, trips float64, fuel int64, fill func(head vir.Label)) {
	v.depth++
	v.Loop(purpose, trips, func(head vir.Label) {
		if fuel != 0 {
			v.Emit(vir.Instr{Op: vir.Pause, Imm: fuel})
		}
		fill(head)
	})
	v.depth--
}

func (v *vectoriser) branch(s *ir.Stmt) []*value {
	c := v.value(s.Args[0])
	if v.shapes.Divergent(s) {
		return v.bothArms(c, s.Blocks[0], s.Blocks[1])
	}
	results := v.variables(s.Results)
	v.block("endif", 1, func(end vir.Label) {
		v.block("else", 0.5, func(otherwise vir.Label) {
			v.JumpUnless(otherwise, v.register(c))
			v.write(results, v.inline(s.Blocks[0]))
			v.Goto(end)
		})
		v.Weight /= 2
		v.write(results, v.inline(s.Blocks[1]))
	})
	return v.read(results)
}

// bothArms translates a divergent branch. No lane is in both arms, so they may run in either order.
func (v *vectoriser) bothArms(c *value, then, otherwise *ir.Block) []*value {
	notC := v.logic(ir.Not, c)
	if v.tiny(then) {
		c, notC, then, otherwise = notC, c, otherwise, then
	}
	unset := each(ir.Scalars(then.Yield), func(x *ir.Value) *value { return v.constant(ir.Zero(x.Type)) })
	others, _ := v.arm(otherwise, notC, unset)
	yield, merged := v.arm(then, c, others)
	results := v.chooseEach(c, yield, others)
	for i, x := range merged {
		if x != nil {
			results[i] = &value{typ: x.typ, depth: x.depth, parts: x.parts, laneSize: x.laneSize, op: ir.Select, args: []*value{c, x, others[i]}}
		}
	}
	return results
}

// arm runs one arm of a divergent branch, for the active lanes where c holds. What it yields is good in those lanes.
//
// Unless the arm is tiny it is skipped when there are none. What it computes is then blended with others inside it,
// so that skipping it costs nothing. Each such value is in merged too.
func (v *vectoriser) arm(b *ir.Block, c *value, others []*value) (yield, merged []*value) {
	v.under(v.logic(ir.And, v.active, c), func() {
		if v.tiny(b) {
			yield = v.inline(b)
			return
		}
		results := each(others, func(x *value) variable { return v.variable(x.typ, lanes.Shape{Kind: lanes.Varying}) })
		v.write(results, others)
		v.block("skip", armLikelihood, func(skip vir.Label) {
			v.jumpOn(skip, vir.None, v.active)
			yield = v.inline(b)
			v.write(results, v.chooseEach(c, yield, others))
		})
		merged = make([]*value, len(yield))
		for i, x := range yield {
			if x.depth > v.depth {
				merged[i] = v.get(results[i])
				yield[i] = merged[i]
			}
		}
	})
	return yield, merged
}

const (
	armLikelihood = 0.25 // of an arm that may be skipped; many handle rare cases
	tinyArm       = 1.5  // the cost up to which an arm is cheaper to run than to test for
)

// tiny reports whether an arm is cheap, and safe to run with no lane active.
func (v *vectoriser) tiny(b *ir.Block) bool {
	cost := 0.0
	for _, s := range b.Stmts {
		contiguous := s.Op == ir.Load && s.Flags&ir.Vouched == 0 && v.shapes.Address(s).Stride == int64(max(4, s.Result().Type.Size()))
		if !s.Speculable() && !contiguous {
			return false
		}
		cost += lanes.StmtCost(s)
	}
	return cost <= tinyArm
}
