package vector

import (
	"slices"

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

// loop is [vir.Builder.Loop], counting the scope and spending the fuel of an iteration of s.
func (v *vectoriser) loop(purpose string, trips float64, s *ir.Stmt, fill func(head vir.Label)) {
	v.depth++
	v.Loop(purpose, trips, func(head vir.Label) {
		if fuel := v.fuel(s, v.gang); fuel != 0 {
			v.Emit(vir.Instr{Op: vir.Pause, Imm: fuel})
		}
		fill(head)
	})
	v.depth--
}

func (v *vectoriser) check(s *ir.Stmt) {
	site := slices.Index(v.checks, s)
	if site < 0 {
		site = len(v.checks)
		v.checks, v.faults = append(v.checks, s), append(v.faults, v.NewLabel("fault"))
	}
	if ok := v.value(s.Args[0]); v.shapes.Uniform(s.Args[0]) {
		v.JumpUnless(v.faults[site], v.register(ok))
	} else {
		v.jumpOn(v.faults[site], vir.Any, v.logic(ir.And, v.active, v.logic(ir.Not, ok)))
	}
}

func (v *vectoriser) branch(s *ir.Stmt) []*value {
	c := v.value(s.Args[0])
	if v.shapes.Divergent(s) {
		return v.chooseEach(c, v.arm(s.Blocks[0], c), v.arm(s.Blocks[1], v.logic(ir.Not, c)))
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

// arm runs one arm of a divergent branch, for the active lanes where c holds. What it yields is good in those lanes.
func (v *vectoriser) arm(b *ir.Block, c *value) (yield []*value) {
	v.under(v.logic(ir.And, v.active, c), func() {
		if v.tiny(b) {
			yield = v.inline(b)
			return
		}
		results := each(ir.Scalars(b.Yield), func(x *ir.Value) variable {
			w := v.variable(x.Type, lanes.Shape{Kind: lanes.Varying})
			v.set(w, v.constant(ir.Zero(x.Type)))
			return w
		})
		v.block("skip", 0.5, func(skip vir.Label) {
			v.jumpOn(skip, vir.None, v.active)
			yield = v.inline(b)
			v.write(results, yield)
		})
		for i, x := range yield {
			if x.depth > v.depth {
				yield[i] = v.get(results[i])
			}
		}
	})
	return yield
}

// tinyArm is the cost up to which an arm is cheaper to run than to test for.
const tinyArm = 1.5

// tiny reports whether an arm is cheap, and safe to run with no lane active.
func (v *vectoriser) tiny(b *ir.Block) bool {
	cost := 0.0
	for _, s := range b.Stmts {
		contiguous := s.Op == ir.Load && v.shapes.Address(s).Stride == int64(max(4, s.Result().Type.Size()))
		if !s.Speculable() && !contiguous {
			return false
		}
		cost += lanes.StmtCost(s)
	}
	return cost <= tinyArm
}
