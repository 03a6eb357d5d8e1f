package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A value is what a gang holds for one value of the kernel. Its integers are extended from their own width.
type value struct {
	typ   ir.Type
	depth int // of the scope that defines it

	known  *ir.Value // set for a constant
	scalar vir.Reg   // a uniform value that is no float, or the first lane of a linear one
	stride vir.Reg   // set for a linear value
	splat  vir.Reg   // a uniform value in every lane; always set for a float

	parts    []vir.Reg // the lanes of a varying value, in order
	laneSize int       // the bytes in each of those, which for a Bool depend on what was compared

	// For a Select, and for logic on masks: how it was made.
	op   ir.Op
	args []*value
}

func uniformClass(t ir.Type) vir.Class {
	if t.IsFloat() {
		return vir.Vector
	}
	return vir.Scalar
}

func (v *vectoriser) constant(c *ir.Value) *value { return &value{typ: c.Type, known: c} }

func (v *vectoriser) uniform(t ir.Type, r vir.Reg) *value {
	if t.IsFloat() {
		return &value{typ: t, depth: v.depth, splat: r}
	}
	return &value{typ: t, depth: v.depth, scalar: r}
}

func (v *vectoriser) varying(t ir.Type, laneSize int, parts []vir.Reg) *value {
	return &value{typ: t, depth: v.depth, parts: parts, laneSize: laneSize}
}

// numbers returns a varying value that is not a Bool.
func (v *vectoriser) numbers(t ir.Type, parts []vir.Reg) *value {
	return v.varying(t, v.LaneType(t).Size(), parts)
}

func (v *vectoriser) value(x *ir.Value) *value {
	if x.IsConst() {
		return v.constant(x)
	}
	return v.values[x]
}

// scalars returns the values of those of xs that are not array versions.
func (v *vectoriser) scalars(xs []*ir.Value) []*value { return each(ir.Scalars(xs), v.value) }

// bind is the converse of scalars.
func (v *vectoriser) bind(xs []*ir.Value, values []*value) {
	for i, x := range ir.Scalars(xs) {
		v.values[x] = values[i]
	}
}

// register returns the one register that stands for a uniform or linear value.
func (v *vectoriser) register(x *value) vir.Reg {
	switch {
	case x.known != nil && x.typ.IsFloat():
		return v.Fill(x.typ, x.known.Bits())
	case x.known != nil:
		return v.Int(x.known.Int())
	case x.typ.IsFloat():
		return x.splat
	}
	return x.scalar
}

// stride returns the stride of a uniform or linear value.
func (v *vectoriser) stride(x *value) vir.Reg {
	if x.stride == 0 {
		return v.Int(0)
	}
	return x.stride
}

// laneSize is the size of the lanes in which x is had without conversion.
func (v *vectoriser) laneSize(x *value) int {
	switch {
	case x.parts != nil:
		return x.laneSize
	case x.typ == ir.Bool:
		return v.maskSize
	}
	return v.LaneType(x.typ).Size()
}

// vectors is the number of vectors that a gang of lanes of the given size fills.
func (v *vectoriser) vectors(size int) int { return max(1, v.gang*size/v.VectorBytes) }

// lanes returns the vectors of any value.
func (v *vectoriser) lanes(x *value) []vir.Reg { return v.parts(x, v.laneSize(x)) }

// parts returns the vectors of any value, in lanes of the given size. Only a Bool has a choice of size.
func (v *vectoriser) parts(x *value, size int) []vir.Reg {
	if x.parts != nil && v.halved() {
		return x.parts
	}
	if x.op == ir.Not && x.laneSize != size { // last, where its user may absorb it
		return each(v.parts(x.args[0], size), func(r vir.Reg) vir.Reg { return v.Op(vir.Not, vir.Integer(size), r) })
	}
	if x.parts != nil {
		return v.convertLanes(vir.Integer(size), vir.Integer(x.laneSize), x.parts)
	}
	t, first := vir.Integer(size), v.splat(x, size)
	parts := make([]vir.Reg, v.vectors(size))
	for i := range parts {
		parts[i] = first
		if x.stride != 0 {
			parts[i] = v.Op(vir.Add, t, first, v.steps(t, x.stride, i))
		}
	}
	return parts
}

// splat returns a uniform value, or the first lane of a linear one, in every lane of a vector.
func (v *vectoriser) splat(x *value, size int) vir.Reg {
	switch {
	case x.known != nil && x.typ == ir.Bool:
		return v.Fill(vir.Integer(size), -x.known.Bits())
	case x.known != nil:
		return v.Fill(vir.Integer(size), x.known.Bits())
	case x.splat != 0:
		return x.splat
	case x.typ == ir.Bool:
		return v.broadcast(vir.Integer(size), v.Op(vir.Sub, ir.I64, v.Int(0), x.scalar))
	}
	return v.broadcast(vir.Integer(size), x.scalar)
}

func (v *vectoriser) broadcast(t ir.Type, scalar vir.Reg) vir.Reg {
	if bits, ok := v.Constant(scalar, t); ok {
		return v.Fill(t, bits)
	}
	return v.Define(vir.Vector, vir.Instr{Op: vir.Splat, Type: t, Args: []vir.Reg{scalar}})
}

// steps returns each lane's number times stride, for one vector of the gang.
func (v *vectoriser) steps(t ir.Type, stride vir.Reg, part int) vir.Reg {
	times := func(step uint64) vir.Reg {
		return v.Table(t, func(lane int) uint64 { return uint64(part*v.Lanes(t)+lane) * step })
	}
	if step, ok := v.Constant(stride, t); ok {
		return times(step)
	}
	return v.Op(vir.Mul, t, v.broadcast(t, stride), times(1))
}

// firstLane returns the first lane of x as a uniform value. A float keeps whatever its other lanes hold.
func (v *vectoriser) firstLane(x *value) *value {
	if x.parts == nil {
		return x
	}
	if x.typ.IsFloat() {
		return v.uniform(x.typ, x.parts[0])
	}
	t := v.LaneType(x.typ)
	r := v.Define(vir.Scalar, vir.Instr{Op: vir.Lane, Type: t, Args: []vir.Reg{x.parts[0]}})
	if x.typ == ir.Bool {
		r = v.OpConst(vir.And, ir.I64, r, 1)
	}
	return v.uniform(x.typ, r)
}

// A variable carries a value round a loop or out of a scope.
type variable struct {
	typ      ir.Type
	shape    lanes.Shape
	laneSize int
	regs     []vir.Reg
	stride   vir.Reg // of a linear value; it never changes
}

func (v *vectoriser) variable(t ir.Type, shape lanes.Shape) variable {
	w := variable{typ: t, shape: shape, laneSize: v.laneSize(&value{typ: t})}
	if shape.Kind == lanes.Linear {
		w.stride = v.Int(shape.Stride)
	}
	if shape.Kind != lanes.Varying {
		w.regs = []vir.Reg{v.Variable(uniformClass(t))}
		return w
	}
	for range v.vectors(w.laneSize) {
		if t == ir.Bool {
			w.regs = append(w.regs, v.MaskVariable(vir.Integer(w.laneSize)))
		} else {
			w.regs = append(w.regs, v.Variable(vir.Vector))
		}
	}
	return w
}

// variables returns a variable for each of xs that is not an array version, with its type and shape.
func (v *vectoriser) variables(xs []*ir.Value) []variable {
	return each(ir.Scalars(xs), func(x *ir.Value) variable { return v.variable(x.Type, v.shape(x)) })
}

func (v *vectoriser) set(w variable, x *value) {
	if w.shape.Kind != lanes.Varying {
		v.Write(w.regs[0], v.register(x))
		return
	}
	for i, r := range v.parts(x, w.laneSize) {
		v.Write(w.regs[i], r)
	}
}

func (v *vectoriser) get(w variable) *value {
	regs := each(w.regs, v.Read)
	if w.shape.Kind == lanes.Varying {
		return v.varying(w.typ, w.laneSize, regs)
	}
	x := v.uniform(w.typ, regs[0])
	x.stride = w.stride
	return x
}

func (v *vectoriser) write(ws []variable, xs []*value) {
	for i, w := range ws {
		v.set(w, xs[i])
	}
}

func (v *vectoriser) read(ws []variable) []*value { return each(ws, v.get) }
