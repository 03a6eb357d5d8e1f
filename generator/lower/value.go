package lower

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// A value is what an expression evaluates to.
type value interface{ isValue() }

type (
	// A scalar is a Boolean or a number.
	scalar struct{ *ir.Value }

	// An aggregate is the parts of a struct or a small array.
	aggregate []value

	// A reference is a slice, a string, or a pointer into memory.
	reference struct {
		target // zero when the reference is known to be nil
		view
		untyped bool // it is the identifier nil
	}

	// An address is a pointer to a variable that lives in registers.
	address struct{ place }

	// A function is a function that is known at compile time.
	function struct {
		name      string
		object    *types.Func // nil for a literal
		typeArgs  []types.Type
		literal   *ast.FuncLit
		enclosing *frame
		source    *Source // where its body is

		builtin func(args []value) []value // if it has no body of its own
	}

	// An opaque is a value that a region can only pass around: a map, an interface, a large array.
	opaque struct {
		zero        bool           // it is known to be its type's zero value
		isInterface bool           // of a zero value
		constant    constant.Value // if it is a constant
	}
)

func (scalar) isValue()    {}
func (aggregate) isValue() {}
func (reference) isValue() {}
func (address) isValue()   {}
func (function) isValue()  {}
func (opaque) isValue()    {}

// A view is the run-time part of a reference. A pointer has length one, or zero when it is nil.
type view [viewFields]*ir.Value

const (
	dataField   = iota // the base pointer
	countField         // how many of the memory's elements, from there, hold the reference up to its length
	wideField          // how many hold it up to its capacity
	offsetField        // in bytes
	lenField
	capField
	viewFields
)

func (r reference) len() *ir.Value { return r.view[lenField] }
func (r reference) cap() *ir.Value { return r.view[capField] }

// widen lets a reference reach as far as its capacity.
func (r *reference) widen() {
	if r.view[countField] = r.view[wideField]; r.memory != nil {
		r.memory.widened = true
	}
}

var nilReference = reference{view: view{ir.Zero(ir.Ptr), ir.Int64(0), ir.Int64(0), ir.Int64(0), ir.Int64(0), ir.Int64(0)}}

func zeroOf(t types.Type) value {
	if s, ok := scalarType(t); ok {
		return scalar{ir.Zero(s)}
	}
	if referent(t) != nil {
		return nilReference
	}
	if _, ok := partTypes(t); !ok {
		return opaque{zero: true, isInterface: types.IsInterface(t)}
	}
	return buildAggregate(t, func(_ int, part types.Type) value { return zeroOf(part) })
}

// isZero reports whether v is known to be the zero of a type that does not dissolve.
func isZero(v value) bool {
	o, ok := v.(opaque)
	return ok && o.zero
}

// buildAggregate makes a value of type t from its parts, or an opaque if it has none.
func buildAggregate(t types.Type, part func(k int, t types.Type) value) value {
	partTypes, ok := partTypes(t)
	if !ok {
		return opaque{}
	}
	parts := make(aggregate, len(partTypes))
	for k, t := range partTypes {
		parts[k] = part(k, t)
	}
	return parts
}

// flatten appends the scalars of a plain value.
func flatten(scalars []*ir.Value, v value) []*ir.Value {
	if s, ok := v.(scalar); ok {
		return append(scalars, s.Value)
	}
	for _, part := range v.(aggregate) {
		scalars = flatten(scalars, part)
	}
	return scalars
}

// assemble makes a value of the plain type t from scalars, in the order of flatten.
func assemble(t types.Type, next func(ir.Type) *ir.Value) value {
	if s, ok := scalarType(t); ok {
		return scalar{next(s)}
	}
	return buildAggregate(t, func(_ int, part types.Type) value { return assemble(part, next) })
}

// assembleFrom is assemble, taking scalars from the front of a list.
func assembleFrom(t types.Type, scalars *[]*ir.Value) value {
	return assemble(t, func(ir.Type) *ir.Value {
		next := (*scalars)[0]
		*scalars = (*scalars)[1:]
		return next
	})
}

// choose is x if c, else y. A choice of slices or pointers is opaque.
func (l *lowerer) choose(c *ir.Value, x, y value) value {
	switch x := x.(type) {
	case scalar:
		return scalar{l.b.Op(ir.Select, c, x.Value, y.(scalar).Value)}
	case aggregate:
		parts := make(aggregate, len(x))
		for k := range x {
			parts[k] = l.choose(c, x[k], y.(aggregate)[k])
		}
		return parts
	}
	return opaque{}
}
