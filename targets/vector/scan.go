package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A runningTotal carries a scan from gang to gang. Each vector is scanned by itself and then combined with the
// total, so only one operation for each vector waits for those before it.
type runningTotal struct {
	*lanes.Scan
	total vir.Reg // a variable: a scalar for a count, and otherwise a vector whose lanes are all alike

	covered vir.Reg // for a count, if it is set: see findCover

	// For a count, in the current gang:
	before, after vir.Reg
	counted       *value
}

// startScans gives each running total its init.
func (v *vectoriser) startScans() {
	for _, scan := range v.shapes.Scans() {
		init := v.scalars(v.screma.Inits())[scan.Number]
		r := &runningTotal{Scan: scan}
		if scan.When != nil {
			r.total = v.Variable(vir.Scalar)
			v.Write(r.total, v.register(init))
			r.covered = v.findCover(scan)
		} else {
			r.total = v.Variable(vir.Vector)
			v.Write(r.total, v.splat(init, v.scanSize(init.typ)))
		}
		v.totals = append(v.totals, r)
	}
}

// scanSize is the size of the lanes in which values of type t are scanned.
func (v *vectoriser) scanSize(t ir.Type) int { return v.LaneType(t).Size() }

// finishScans puts the running totals among the results.
func (v *vectoriser) finishScans(results []*value) {
	for _, r := range v.totals {
		t, total := r.Param.Type, v.Read(r.total)
		if r.When != nil {
			results[r.Number] = v.uniform(t, total)
		} else {
			results[r.Number] = v.firstLane(v.varying(t, v.scanSize(t), []vir.Reg{total}))
		}
	}
}

func (v *vectoriser) totalOf(scan *lanes.Scan) *runningTotal {
	return v.totals[slices.Index(v.shapes.Scans(), scan)]
}

// gangBody translates the body of the Screma, and returns the next accumulators. It scans each delta as soon as it
// is defined. The accumulators that stand in for running totals stay neutral.
func (v *vectoriser) gangBody(index *value, sums []*value) []*value {
	v.inRange = v.active
	body := v.screma.Body()
	v.bind(body.Params, append([]*value{index}, sums...))
	var scanned []*ir.Stmt
	for i := range len(body.Stmts) + 1 {
		for _, r := range v.totals {
			if r.Ready == i && r.When != nil {
				v.count(r)
			} else if r.Ready == i {
				v.scan(r)
				scanned = append(scanned, r.Step)
			}
		}
		if i < len(body.Stmts) && !slices.Contains(scanned, body.Stmts[i]) {
			v.statements(body.Stmts[i : i+1])
		}
	}
	nexts := v.scalars(v.screma.Nexts())
	for _, r := range v.totals {
		nexts[r.Number] = sums[r.Number]
	}
	return nexts
}

// scan defines the total before and after each lane's step.
func (v *vectoriser) scan(r *runningTotal) {
	t, total := r.Param.Type, v.Read(r.total)
	size := v.scanSize(t)
	if r.Step == nil {
		v.values[r.Param] = v.varying(t, size, slices.Repeat([]vir.Reg{total}, v.vectors(size)))
		return
	}
	op := func(x, y vir.Reg) vir.Reg {
		if t.IsInteger() {
			return v.integerOp(r.Step, []vir.Reg{x, y})
		}
		return v.Op(vir.Op(r.Step.Op), v.LaneType(t), x, y)
	}
	neutral := v.inline(v.screma.Neutral())[r.Number]
	deltas := v.parts(v.choose(v.active, v.value(r.Delta), neutral), size)
	before, after, total := v.scanVectors(vir.Integer(size), op, v.splat(neutral, size), total, deltas)
	v.values[r.Param], v.values[r.Step.Result()] = v.varying(t, size, before), v.varying(t, size, after)
	v.Write(r.total, total)
}

// scanVectors returns the exclusive and inclusive scans of some vectors that follow total, and the total after them.
func (v *vectoriser) scanVectors(t ir.Type, op func(x, y vir.Reg) vir.Reg, neutral, total vir.Reg, deltas []vir.Reg) (before, after []vir.Reg, _ vir.Reg) {
	for _, x := range deltas {
		// In each pair of groups, the lanes of the upper take in the last lane of the lower.
		for group := 1; group < v.Lanes(t); group *= 2 {
			x = op(x, v.Permute(t, x, neutral, func(lane int) int {
				if lane&group == 0 {
					return vir.Other
				}
				return lane&^(group-1) - 1
			}))
		}
		before = append(before, op(total, v.Permute(t, x, neutral, func(lane int) int { return max(lane-1, vir.Other) })))
		after = append(after, op(total, x))
		total = op(total, v.Permute(t, x, x, func(int) int { return v.Lanes(t) - 1 }))
	}
	return before, after, total
}

// count advances a count. Its value in each lane is seldom needed, and is then deleted.
func (v *vectoriser) count(r *runningTotal) {
	r.counted, r.before = v.satisfying(r.When), v.Read(r.total)
	r.after = v.countAll(r.before, r.counted)
	v.Write(r.total, r.after)
	v.values[r.Param] = v.ranks(r)
}

// satisfying returns the active lanes in which c holds.
func (v *vectoriser) satisfying(c lanes.Condition) *value {
	all := v.active
	for _, literal := range c {
		holds := v.value(literal.Of)
		if !literal.Truth {
			holds = v.logic(ir.Not, holds)
		}
		all = v.logic(ir.And, all, holds)
	}
	return all
}

// countAll adds to n the number of lanes in which x holds.
func (v *vectoriser) countAll(n vir.Reg, x *value) vir.Reg {
	for _, mask := range v.lanes(x) {
		n = v.countOn(n, mask, v.laneSize(x))
	}
	return n
}

// countOn adds to n the number of lanes that are set in a mask.
func (v *vectoriser) countOn(n, mask vir.Reg, size int) vir.Reg {
	return v.Op(vir.Add, ir.I64, n, v.Define(vir.Scalar, vir.Instr{Op: vir.Count, Type: vir.Integer(size), Args: []vir.Reg{mask}}))
}

// ranks returns the value that a count has in each lane.
func (v *vectoriser) ranks(r *runningTotal) *value {
	ones := v.choose(r.counted, v.constant(ir.Int(ir.I32, 1)), v.constant(ir.Zero(ir.I32)))
	add := func(x, y vir.Reg) vir.Reg { return v.Op(vir.Add, ir.I32, x, y) }
	ranks, _, _ := v.scanVectors(ir.I32, add, v.Fill(ir.I32, 0), v.Fill(ir.I32, 0), v.lanes(ones))
	return v.direct(vir.Add, ir.I64, v.uniform(ir.I64, r.before), v.convertAny(ir.I64, v.numbers(ir.I32, ranks)))
}
