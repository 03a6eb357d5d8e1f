package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// movesWhole reports whether the current gang can write a run as whole registers.
func (v *vectoriser) movesWhole(r *lanes.Run) bool {
	if r != nil && r.Woven && v.gang*v.LaneType(r.Stores[0].Args[3].Type).Size() < v.VectorBytes {
		return false
	}
	return r != nil && v.active.known == ir.True && (r.Woven || int(r.Stride)*v.gang >= v.VectorBytes)
}

// move writes a gang's share of a run. Its last register may overlap the one before.
func (v *vectoriser) move(r *lanes.Run) {
	if r.Woven {
		v.weave(r)
		return
	}
	start := func(s *ir.Stmt) vir.Address { return v.scalarAddress(v.value(s.Args[1]), v.split(s.Args[2])) }
	whole := func(op vir.Op, s *ir.Stmt, at int64, args ...vir.Reg) vir.Instr {
		return vir.Instr{Op: op, Type: ir.I32, Mem: start(s).Plus(at), Imm: 4, Args: args}
	}
	size, end := int64(v.VectorBytes), r.Stride*int64(v.gang)
	for next := int64(0); next < end; next += size {
		at := min(next, end-size)
		if r.Loads != nil {
			v.Emit(whole(vir.StoreStrided, r.Stores[0], at, v.Define(vir.Vector, whole(vir.LoadStrided, r.Loads[0], at))))
		} else {
			v.Emit(whole(vir.StoreStrided, r.Stores[0], at, v.pattern(r, at)))
		}
	}
}

// pattern returns the register of a fill that lies at the given distance from the start of an element.
func (v *vectoriser) pattern(r *lanes.Run, at int64) vir.Reg {
	var unknown []vir.Reg
	var constant []byte
	for _, s := range r.Stores {
		x, offset := v.value(s.Args[3]), len(constant)
		size := x.typ.Size()
		constant = append(constant, make([]byte, size)...)
		if x.known != nil {
			for k := range size {
				constant[offset+k] = byte(x.known.Bits() >> (8 * k))
			}
			continue
		}
		field := v.repeated(x)
		if len(r.Stores) > 1 {
			field = v.Op(vir.And, ir.I32, field, v.Table(ir.U8, func(k int) uint64 {
				if place := int((at + int64(k)) % r.Stride); offset <= place && place < offset+size {
					return 0xff
				}
				return 0
			}))
		}
		unknown = append(unknown, field)
	}
	pattern := v.Table(ir.U8, func(k int) uint64 { return uint64(constant[(at+int64(k))%r.Stride]) })
	for _, field := range unknown {
		pattern = v.Op(vir.Or, ir.I32, pattern, field)
	}
	return pattern
}

// repeated returns a vector that is full of copies of a uniform value, as memory would hold them.
func (v *vectoriser) repeated(x *value) vir.Reg {
	size := x.typ.Size()
	if size >= 4 {
		return v.splat(x, size)
	}
	ones := uint64(1)<<(8*size) - 1
	return v.broadcast(ir.I32, v.OpConst(vir.Mul, ir.I64, v.OpConst(vir.And, ir.I64, x.scalar, ones), (1<<32-1)/ones))
}
