package ir

// A Type is the type of a value. Go's int, uint and uintptr are 64 bits wide.
type Type uint8

// The types.
const (
	Bool Type = iota + 1
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	F32
	F64
	Ptr     // the base address of some memory; never offset, so always valid for Go's collector
	Extent  // a set of addresses, for guards
	Version // a version of the array that Value.Array names
)

var typeInfo = [...]struct {
	name, goName string
	size         int
}{
	Bool: {"bool", "bool", 1},
	I8:   {"i8", "int8", 1}, I16: {"i16", "int16", 2}, I32: {"i32", "int32", 4}, I64: {"i64", "int64", 8},
	U8: {"u8", "uint8", 1}, U16: {"u16", "uint16", 2}, U32: {"u32", "uint32", 4}, U64: {"u64", "uint64", 8},
	F32: {"f32", "float32", 4}, F64: {"f64", "float64", 8},
	Ptr:     {"ptr", "unsafe.Pointer", 8},
	Extent:  {name: "extent"},
	Version: {name: "array"},
}

func (t Type) String() string { return typeInfo[t].name }

// Go spells a scalar or pointer type in Go.
func (t Type) Go() string { return typeInfo[t].goName }

// Size is the number of bytes that a value takes in memory.
func (t Type) Size() int { return typeInfo[t].size }

// Bits is the width of a number.
func (t Type) Bits() int { return 8 * t.Size() }

// IsInteger reports whether t is a signed or unsigned integer type.
func (t Type) IsInteger() bool { return I8 <= t && t <= U64 }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// IsNumber reports whether t is an integer or float type.
func (t Type) IsNumber() bool { return t.IsInteger() || t.IsFloat() }

// Unsigned is the unsigned integer type as wide as t.
func (t Type) Unsigned() Type {
	return [...]Type{1: U8, 2: U16, 4: U32, 8: U64}[t.Size()]
}

// Limits returns the least and greatest values of an integer type.
func (t Type) Limits() (least int64, greatest uint64) {
	if t.IsSigned() {
		return -1 << (t.Bits() - 1), 1<<(t.Bits()-1) - 1
	}
	return 0, 1<<t.Bits() - 1
}

// Wrap reduces bits to the canonical form of a value of type t: integers are sign- or zero-extended to 64 bits.
func (t Type) Wrap(bits uint64) uint64 {
	spare := 64 - t.Bits()
	if t.IsSigned() {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}
