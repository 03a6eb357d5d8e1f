// Package bins builds what the passes share that give a histogram private copies of its bins.
package bins

import "github.com/futgen/futgen/ir"

// Slots builds how many scalars would fit in the window of an access. The fields of a struct leave some unused.
func Slots(b *ir.Builder, access *ir.Stmt) *ir.Value {
	window := access.Args[1].Def
	return b.Op(ir.Mul, window.Args[1], ir.Int64(window.Size/int64(access.Args[0].Array.Elem.Size())))
}

// Merge combines x, the outcome of a copy that started as the identity of op, into a bin, and returns the array's next
// version. If x is unchanged it does not touch the bin, which then need not even exist.
func Merge(b *ir.Builder, op ir.Op, version, base, offset, x *ir.Value) *ir.Value {
	return b.If(IsChanged(b, op, x),
		func(b *ir.Builder) []*ir.Value {
			return []*ir.Value{b.Op(ir.Store, version, base, offset, b.Op(op, b.Op(ir.Load, version, base, offset), x))}
		},
		func(*ir.Builder) []*ir.Value { return []*ir.Value{version} })[0]
}

// IsChanged builds whether x differs, in any bit, from the identity of op.
func IsChanged(b *ir.Builder, op ir.Op, x *ir.Value) *ir.Value {
	identity := ir.Identity(op, x.Type)
	if t := x.Type; t.IsFloat() {
		x, identity = b.Typed(ir.Bitcast, t.Unsigned(), x), ir.Const(t.Unsigned(), identity.Bits())
	}
	return b.Op(ir.Ne, x, identity)
}
