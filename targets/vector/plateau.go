package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// plateau returns the plateau of a load, if each vector of the current gang holds at most two of its elements.
func (v *vectoriser) plateau(load *ir.Stmt) *lanes.Plateau {
	p := v.shapes.Plateau(load)
	if p == nil || v.active.known != ir.True || v.Lanes(load.Result().Type) > 1<<p.Shift {
		return nil
	}
	return p
}

// loadPlateau loads the elements of each vector's first and last lanes, and gives every lane the one that it is nearer.
func (v *vectoriser) loadPlateau(s *ir.Stmt, p *lanes.Plateau) *value {
	t := s.Result().Type
	lane, lastOfRun := vir.Integer(v.LaneType(t).Size()), uint64(1)<<p.Shift-1
	start, counter := v.baseAddress(v.value(s.Args[1]), p.Fixed), v.register(v.value(p.Counter))
	element := func(at vir.Reg) vir.Reg {
		mem := v.indexed(start, v.OpConst(vir.Shr, ir.I64, at, p.Shift), p.Times)
		return v.broadcast(lane, v.Define(vir.Scalar, vir.Instr{Op: vir.Load, Type: t, Mem: mem}))
	}
	var firsts, lasts, places []vir.Reg
	for i := range v.vectors(lane.Size()) {
		first := v.OpConst(vir.Add, ir.I64, counter, uint64(i*v.Lanes(t)))
		firsts, lasts = append(firsts, element(first)), append(lasts, element(v.OpConst(vir.Add, ir.I64, first, uint64(v.Lanes(t)-1))))
		places = append(places, v.Op(vir.Add, lane, v.broadcast(lane, v.OpConst(vir.And, ir.I64, first, lastOfRun)), v.steps(lane, v.Int(1), 0)))
	}
	beyond := v.compare(ir.Lt, v.constant(ir.Const(lane, lastOfRun)), v.numbers(lane, places))
	return v.choose(beyond, v.numbers(t, lasts), v.numbers(t, firsts))
}
