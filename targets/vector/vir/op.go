package vir

import "github.com/futgen/futgen/ir"

// An Op is an operation.
type Op uint8

// These operations mean what they do in package ir, on a scalar of type I64 or U64, or in each lane of a vector.
// None faults. Floats are only ever in vectors.
const (
	Add = Op(ir.Add) // with Type Ptr, the first operand is a pointer and the second an offset
	Sub = Op(ir.Sub)
	Mul = Op(ir.Mul)
	Div = Op(ir.Div) // of floats or 64-bit integers; an integer divided by zero is unspecified
	Min = Op(ir.Min)
	Max = Op(ir.Max)
	And = Op(ir.And)
	Or  = Op(ir.Or)
	Xor = Op(ir.Xor)
	Not = Op(ir.Not)
	Shl = Op(ir.Shl) // the count is unsigned, and as wide as what it shifts
	Shr = Op(ir.Shr)

	// A comparison gives a mask, or the scalar 0 or 1. Vectors of integers have only Eq and Lt.

	Eq = Op(ir.Eq)
	Ne = Op(ir.Ne)
	Lt = Op(ir.Lt)
	Le = Op(ir.Le)

	Select = Op(ir.Select)
	// Convert wraps a scalar to Type, or converts lanes of type From. When lanes widen it reads the half of its
	// operand that Imm says, and when they narrow it has two operands.
	Convert = Op(ir.Convert)

	Sqrt      = Op(ir.Sqrt)
	Floor     = Op(ir.Floor)
	Ceil      = Op(ir.Ceil)
	Trunc     = Op(ir.Trunc)
	RoundEven = Op(ir.RoundEven)
	FMA       = Op(ir.FMA)
)

// The other operations.
const (
	FMS     Op = iota + 128 // z - x*y, rounded once
	AndNot                  // x &^ y, of vectors
	MulHigh                 // the upper half of an unsigned product
	Const                   // the scalar Imm, or the vector Data
	Param                   // parameter number Imm; a float fills every lane
	Splat                   // a scalar in every lane
	Lane                    // lane number Imm of a vector of integers, as a scalar
	Swap                    // a vector with each pair of neighbouring groups of Imm bytes exchanged
	Permute                 // see [Builder.Permute]; Data has a signed byte for each lane
	Unzip                   // the even lanes of two vectors as one, or the odd ones if Imm is 1
	Count                   // the number of lanes that are set in a mask, as a scalar
	Native                  // what Text computes from its operands alone

	// Those from here on stay where they are. Memory holds elements of Type; registers hold them extended.

	Move        // a copy
	Load        // the element at Mem, as a scalar or in every lane
	LoadStrided // lane k is the element at Mem + k*Imm
	LoadSpaced  // lane k is the element at Mem, with its index taken k times
	Gather      // lane k is the element at Mem + offsets[k]*Imm; Args hold the offsets, and Mem has no index
	Restore     // a whole register, from Mem
	NativeLoad  // what Text computes from its operands and from memory

	// Those from here on have effects.

	StoreStrided  // the converse of LoadStrided, for the vector Args[0]
	StorePacked   // a StoreStrided in which each lane of Mask takes the next place, and the other lanes take none
	StoreLoosely  // a StorePacked that may overwrite the rest of a vector's worth of memory
	StoreStreamed // a StoreStrided of a whole, aligned vector, which bypasses the caches
	Prefetch      // asks for the cache line at Mem, which need not exist
	Fence         // orders each StoreStreamed before it ahead of any store after it
	StoreSpaced   // the converse of LoadSpaced, for the vector Args[0]
	Scatter       // the converse of Gather, for the vector that follows the offsets in Args
	Save          // the converse of Restore, for Args[0]
	NativeStore   // what Text does
	Result        // sets result number Imm to a scalar, or to the first lane of a vector of floats
	Return        // ends the call with status Imm
	Mark          // is where Label leads; Imm is 1 at the head of a loop
	Jump          // goes to Label if Cond is absent, or is a comparison, Any or None that holds of Args
	Open          // starts a scope, which is a loop if Imm is 1
	Close         // ends a scope
	Pause         // offers to return to the caller, before work of Imm or else Args[0] nanoseconds; see [Func.AddPauses]
	Spend         // Dst is Args[0] less Imm or else Args[1]; goes to Label if that is negative

	Any  // as a condition: some lane is set in Args[0], and clear in Args[1] if there is one
	None // as a condition: no lane is
)

// IsPure reports whether the result of op depends on its operands alone.
func (op Op) IsPure() bool { return op <= Native }

// HasEffect reports whether op matters even when nothing uses its result.
func (op Op) HasEffect() bool { return op >= StoreStrided }

// IsControl reports whether op ends straight-line code.
func (op Op) IsControl() bool { return op >= Return }

// The statuses that a kernel returns. A positive status is the number of a failed check, counted from 1.
const (
	Done   = 0
	Paused = -1
)
