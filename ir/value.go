package ir

import (
	"math"
	"slices"
	"sync"
)

// A Value is a constant, a block's parameter, or a statement's result. Values are compared by identity.
type Value struct {
	Type  Type
	Name  string // the source's name for it, if any; only for reading, and not unique
	Def   *Stmt  // nil for a constant or a parameter
	Array *Array // set when Type is Version
	Local *Local // set on a Ptr to a local variable

	constant bool
	bits     uint64
}

// An Array is the elements of one scalar field within a memory.
type Array struct {
	Name   string
	Elem   Type
	Memory *Memory
	Header bool // part of a slice header, or a pointer, in memory that is not fresh: no store can change it
}

// A Memory is what one slice, pointer or variable refers to, or all the rows of one [][]T.
// Arrays of the same memory never share a byte.
type Memory struct {
	Name   string
	Layout string // the Go type of its elements; only memories of one layout may be the same slice
	Fresh  bool   // the region allocates all of it, so that nothing outside can overlap it; it is Alone without a guard
	Alone  bool   // the guard must keep it apart from every other memory, so its arrays have no twins
	Cell   bool   // each block of it is written by one Launch, to hand scalars on, and never again
	Apart  bool   // the caller has made sure that, if it or another memory is written, they do not overlap; it is Alone without a guard

	// Table holds the elements of a local array of constants, which has one base pointer and never changes.
	Table []*Value
}

// A Local is a variable without pointers whose address the source never takes, so that it may live on the stack.
type Local struct {
	Memory *Memory
	Size   int64
}

// Twins reports whether a store to one of two different arrays may change the other.
func Twins(a, b *Array) bool {
	return a.Memory != b.Memory && a.Elem == b.Elem && !a.Header && !b.Header && !a.Memory.Alone && !b.Memory.Alone
}

// KeepApart prepares for a load from a to move out of loop: if the loop stores to a twin of a, they are twins no more.
func KeepApart(a *Array, loop *Stmt) {
	for _, v := range loop.Results {
		if v.Type == Version && Twins(a, v.Array) {
			a.Memory.Alone = true
		}
	}
}

type constantKey struct {
	t    Type
	bits uint64
}

// constants interns constants, so that equal ones are identical. They are never modified.
var constants sync.Map

// Const returns the constant of type t with the given bits: 0 or 1, two's complement, or IEEE 754.
func Const(t Type, bits uint64) *Value {
	key := constantKey{t, t.Wrap(bits)}
	v, ok := constants.Load(key)
	if !ok {
		v, _ = constants.LoadOrStore(key, &Value{Type: t, constant: true, bits: key.bits})
	}
	return v.(*Value)
}

// Int returns the integer constant n of type t, wrapped to its width.
func Int(t Type, n int64) *Value { return Const(t, uint64(n)) }

// Int64 returns the constant n of type I64, which is that of indices and sizes.
func Int64(n int64) *Value { return Int(I64, n) }

// Float returns the constant x, rounded to the float type t.
func Float(t Type, x float64) *Value {
	if t == F32 {
		return Const(t, uint64(math.Float32bits(float32(x))))
	}
	return Const(t, math.Float64bits(x))
}

// The constants of type Bool.
var (
	False = Const(Bool, 0)
	True  = Const(Bool, 1)
)

// Zero returns the zero value of t.
func Zero(t Type) *Value { return Const(t, 0) }

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.constant }

// Bits returns a constant's bits, in the form of [Type.Wrap].
func (v *Value) Bits() uint64 { return v.bits }

// Int returns the value of an integer constant. A U64 above the greatest int64 comes out negative.
func (v *Value) Int() int64 { return int64(v.bits) }

// Float returns the value of a float constant.
func (v *Value) Float() float64 { return v.Type.FloatOf(v.bits) }

// Op is the operation that defines v, or zero for a constant or a parameter.
func (v *Value) Op() Op {
	if v.Def == nil {
		return 0
	}
	return v.Def.Op
}

// Arg is the ith argument of the statement that defines v.
func (v *Value) Arg(i int) *Value { return v.Def.Args[i] }

// Unchecked returns the value that v is once its checks have passed.
func (v *Value) Unchecked() *Value {
	for v.Op() == Check {
		v = v.Arg(1)
	}
	return v
}

// Pointer returns a base without its Window.
func (v *Value) Pointer() *Value {
	if v.Op() == Window {
		return v.Arg(0)
	}
	return v
}

// Bare is like Pointer, but also looks past a choice of nil, through which nothing is accessed.
func (v *Value) Bare() *Value {
	switch {
	case v.Op() == Window:
		return v.Arg(0).Bare()
	case v.Op() == Select && v.Arg(1).IsConst():
		return v.Arg(2).Bare()
	case v.Op() == Select && v.Arg(2).IsConst():
		return v.Arg(1).Bare()
	}
	return v
}

// Like returns a new, undefined value with the type and name of v.
func (v *Value) Like() *Value {
	return &Value{Type: v.Type, Name: v.Name, Array: v.Array, Local: v.Local}
}

// Likes applies [Value.Like] to each value.
func Likes(values []*Value) []*Value {
	likes := make([]*Value, len(values))
	for i, v := range values {
		likes[i] = v.Like()
	}
	return likes
}

// Scalars returns the values that are not array versions, in order.
func Scalars(values []*Value) []*Value {
	var scalars []*Value
	for _, v := range values {
		if v.Type != Version {
			scalars = append(scalars, v)
		}
	}
	return scalars
}

// WithScalars returns values with its scalars replaced, and its arrays kept.
func WithScalars(values, scalars []*Value) []*Value {
	values = slices.Clone(values)
	for k, v := range values {
		if v.Type != Version {
			values[k], scalars = scalars[0], scalars[1:]
		}
	}
	return values
}
