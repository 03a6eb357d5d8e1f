// Package vector turns a kernel into vector code by running a gang of its iterations side by side, one in each lane.
//
// A value that is the same in all lanes is computed once, and one that grows linearly is kept as its first lane and
// a stride, so that addresses stay scalar. Where lanes part ways, both ways run, and a mask of the active lanes
// governs memory accesses and checks. Code that could fault runs only when some lane is active.
//
// A gang may fill several vectors. Each statement is then repeated for each of them, which hides latency and gives
// a reduction independent accumulators. The range is covered by wide gangs, then narrow ones, then a masked tail.
//
// An accumulator that the body reads is scanned across the lanes. A count stays in a scalar register, and a store at
// the position that it gives packs the active lanes together.
//
// Integers of 8 and 16 bits are computed in 32-bit lanes, unless nothing wider varies: see [lanes.Shapes.LaneBytes].
// 64-bit integers are never narrowed.
package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A Kernel is vectorised code. It must be called with a range of at least [Plan.Least] iterations.
type Kernel struct {
	*vir.Func
	Lanes  int        // in its widest gang
	Checks []*ir.Stmt // a status n above zero says that Checks[n-1] failed
}

// A Target is what the vectoriser must know of an instruction set.
type Target struct {
	VectorBytes  int
	Streams      bool // it has [vir.StoreStreamed]
	Prefetches   bool // it has [vir.Prefetch]
	Unzips       bool // it has [vir.Unzip]
	PacksLoosely bool // it has [vir.StoreLoosely]
}

// Vectorise translates the plan's kernel. Its widest gang has as many lanes as
// interleave vectors hold of the narrowest.
func (p *Plan) Vectorise(target Target, interleave int) *Kernel {
	v := &vectoriser{
		Builder: vir.Builder{Func: vir.NewFunc(target.VectorBytes, p.laneBytes), Pos: p.screma.Pos, Weight: 1},
		Plan:    p,
		target:  target,
		values:  map[*ir.Value]*value{},
	}
	v.gang, v.active = v.narrowGang(), v.constant(ir.True)
	v.parameters()
	body := p.Source.Body
	v.statements(body.Stmts[:len(body.Stmts)-1])
	v.laneLoops(interleave)
	v.fence()
	v.results()
	v.Tidy()
	return &Kernel{v.Func, interleave * v.narrowGang(), v.checks}
}

type vectoriser struct {
	vir.Builder
	*Plan
	target     Target
	inMainLoop bool // the gang is the widest, and has no mask
	values     map[*ir.Value]*value
	gang       int        // the number of lanes
	active     *value     // the lanes that run the current statement
	inRange    *value     // the lanes that have an iteration
	depth      int        // the number of scopes around it
	leader     *vir.Instr // the first store of the current gang, if it is worth aligning
	totals     []*runningTotal
	checks     []*ir.Stmt
	faults     []vir.Label // where each check goes when it fails
}

// narrowGang is the number of the narrowest lanes in one vector.
func (v *vectoriser) narrowGang() int { return v.Gang(v.VectorBytes) }

func (v *vectoriser) parameters() {
	for i, p := range ir.Scalars(v.Source.Body.Params) {
		v.values[p] = v.uniform(p.Type, v.Define(uniformClass(p.Type), vir.Instr{Op: vir.Param, Type: p.Type, Imm: int64(i)}))
	}
}

func (v *vectoriser) results() {
	for i, result := range v.scalars(v.Source.Body.Yield) {
		v.Emit(vir.Instr{Op: vir.Result, Type: result.typ, Imm: int64(i), Args: []vir.Reg{v.register(result)}})
	}
	v.Emit(vir.Instr{Op: vir.Return, Imm: vir.Done})
	for i, fault := range v.faults {
		v.Pos = v.checks[i].Pos
		v.Mark(fault)
		v.Emit(vir.Instr{Op: vir.Return, Imm: int64(i + 1)})
	}
}

// How often each copy of the body is taken to run. The allocator favours the one that takes most of a long range.
const (
	mainTrips = 64
	restTrips = 2
)

// laneLoops covers the range, and defines the results of the Screma.
func (v *vectoriser) laneLoops(interleave int) {
	s := v.screma
	next := v.Variable(vir.Scalar)
	v.Write(next, v.register(v.value(s.Lo())))
	sums := v.accumulators()
	v.startScans()
	// Unless masks cost little, the gangs narrow until the tail has less than a vector.
	narrowing := interleave == 1 || v.small() || v.narrow() || v.storesInLoop()
	v.inMainLoop = true
	if interleave > 1 && v.onlyReads() {
		v.distantGangs(next, interleave, sums)
	} else if interleave > 1 {
		v.wideGangs(next, interleave, mainTrips, sums)
	}
	v.inMainLoop = false
	if interleave > 2 && v.Tile != nil { // its ranges are short
		v.wideGangs(next, interleave/2, restTrips, sums)
	}
	if interleave == 1 {
		v.fullGangs(next, mainTrips, func(loop func([]variable)) { loop(sums) })
	} else if narrowing {
		v.fullGangs(next, restTrips, func(loop func([]variable)) { loop(sums) })
	}
	if v.narrow() {
		v.overlappingTail(next, sums)
	} else {
		v.tail(next, sums, !narrowing)
	}

	results := v.foldLanes(v.read(sums))
	v.finishScans(results)
	v.bind(s.Results, results)
}

// accumulators returns a variable for each accumulator, with its neutral value in every lane.
func (v *vectoriser) accumulators() []variable {
	sums := v.variables(v.screma.Carried())
	v.write(sums, v.inline(v.screma.Neutral()))
	return sums
}

// wideGangs runs gangs of several vectors, and folds their accumulators into sums.
func (v *vectoriser) wideGangs(next vir.Reg, interleave int, trips float64, sums []variable) {
	v.gang *= interleave
	v.fullGangs(next, trips, func(loop func([]variable)) {
		wide := v.accumulators()
		loop(wide)
		all := v.read(wide)
		v.gang = v.narrowGang()
		v.write(sums, v.foldGangs(all, 0, interleave))
	})
}

// fullGangs runs unmasked gangs while the rest of the range has room for one. If it has any, around is called
// to run the loop on accumulators of its choice.
func (v *vectoriser) fullGangs(next vir.Reg, trips float64, around func(loop func([]variable))) {
	hi, gang := v.register(v.value(v.screma.Hi())), uint64(v.gang)
	v.block("rest", 1, func(exit vir.Label) {
		v.JumpIf(exit, vir.Lt, ir.U64, v.Op(vir.Sub, ir.I64, hi, v.Read(next)), v.Int(int64(gang)))
		around(func(sums []variable) {
			v.loop("lanes", trips, v.fuel(v.screma), func(head vir.Label) {
				v.JumpIf(head, vir.Le, ir.I64, v.iteration(next, sums), v.OpConst(vir.Sub, ir.I64, hi, gang))
			})
		})
	})
}

// tail runs what is left of the range under a mask: one gang, or several if so much may be left.
func (v *vectoriser) tail(next vir.Reg, sums []variable, several bool) {
	hi := v.register(v.value(v.screma.Hi()))
	gang := func() (left vir.Reg) {
		left = v.Op(vir.Sub, ir.I64, hi, v.Read(next))
		lane := &value{typ: ir.I32, scalar: v.Int(0), stride: v.Int(1)}
		v.under(v.compare(ir.Lt, lane, v.uniform(ir.I32, left)), func() { v.iteration(next, sums) })
		return left
	}
	v.block("done", 1, func(exit vir.Label) {
		v.JumpIf(exit, vir.Eq, ir.I64, v.Read(next), hi)
		if !several {
			gang()
			return
		}
		v.loop("tail", restTrips, v.fuel(v.screma), func(head vir.Label) {
			v.JumpIf(head, vir.Lt, ir.I64, v.Int(int64(v.gang)), gang())
		})
	})
}

// overlappingTail runs the gang that ends the range, with the lanes that have already run inactive. Every lane can
// then load, which matters where the machine has no masks for narrow elements.
func (v *vectoriser) overlappingTail(next vir.Reg, sums []variable) {
	hi, t := v.register(v.value(v.screma.Hi())), vir.Integer(v.LaneBytes)
	v.block("done", 1, func(exit vir.Label) {
		v.JumpIf(exit, vir.Eq, ir.I64, v.Read(next), hi)
		first := v.OpConst(vir.Sub, ir.I64, hi, uint64(v.gang))
		repeated := v.uniform(t, v.Op(vir.Sub, ir.I64, v.Read(next), first))
		v.Write(next, first)
		lane := v.numbers(t, []vir.Reg{v.steps(t, v.Int(1), 0)})
		v.under(v.compare(ir.Le, repeated, lane), func() { v.iteration(next, sums) })
	})
}

// iteration runs the body for the gang that starts at next, advances next, and returns its new value.
func (v *vectoriser) iteration(next vir.Reg, sums []variable) vir.Reg {
	index := &value{typ: ir.I64, scalar: v.Read(next), stride: v.Int(1), depth: v.depth}
	before := v.read(sums)
	v.write(sums, v.chooseEach(v.active, v.gangBody(index, before), before))
	advanced := v.align(index.scalar, v.OpConst(vir.Add, ir.I64, index.scalar, uint64(v.gang)))
	v.Write(next, advanced)
	return advanced
}

// shape is the shape of x.
func (v *vectoriser) shape(x *ir.Value) lanes.Shape { return v.shapes.Of(x) }

func each[A, B any](xs []A, f func(A) B) []B {
	ys := make([]B, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return ys
}
