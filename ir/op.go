package ir

// An Op is an operation. Only Check panics, and only Assume leaves a function early.
// The printed form of each is its name in lower case, followed by its arguments.
type Op uint8

// The operations.
const (
	// Arithmetic on operands of one type, as in Go: integers wrap around, and floats round once per operation.

	Add Op = iota + 1 // x + y
	Sub               // x - y
	Mul               // x * y
	Div               // x / y; an integer y is never zero, and the least integer divided by -1 is itself
	Rem               // x % y, for integers; y is never zero
	Neg               // -x
	Min               // Go's built-in min: a NaN wins, and -0 is less than +0
	Max               // Go's built-in max

	And // x & y, for integers and Bool
	Or  // x | y, likewise
	Xor // x ^ y, likewise
	Not // ^x, or !x for Bool
	Shl // x << y; y is a U64, and may exceed the width
	Shr // x >> y; arithmetic when x is signed

	Eq // x == y, for any scalar or Ptr
	Ne // x != y
	Lt // x < y, for numbers
	Le // x <= y

	Select  // select c, x, y is x if c, else y; not for arrays
	Convert // a number as the result's type, by Go's rules; a float out of range converts as on the target
	Bitcast // the same bits as the result's type, between a float and an integer of its width

	// Exact functions of floats, as in package math.

	Abs
	Sqrt
	Floor
	Ceil
	Trunc
	RoundEven
	FMA // x*y + z, rounded once

	// Lib calls the pure function of the standard library that Text names, such as "math.Exp" or "bits.Len32".
	// On F32 a function of package math means float32(f(float64(x))). Integer results are I64.
	// runtime.GOMAXPROCS and runtime.NumCPU count as pure, and take a zero.
	Lib

	// Window p, count is the pointer p, and says that every access based on it lies in the count elements of Size
	// bytes that start there. Guards take extents from it.
	Window
	// Load array, base, offset reads the element at base plus offset, an I64 in bytes. It is safe once its
	// operands exist, if they depend on the checks that make it so. Once a check has moved to the guard or before a
	// loop, only the load's place makes it safe. So a load never leaves a branch or a loop without a proof.
	Load
	// Store array, base, offset, x writes an element. It consumes the array and defines its next version.
	Store
	// Alloc count is a pointer to count new elements of Size bytes, all zero, and is never nil. The count has been
	// checked. If the elements hold pointers, Text has a letter for each of their words: p for a pointer, and s else.
	// A second operand, unless it is nil, is an earlier block of the same size that is dead, and may be used again.
	Alloc
	// Offset p, count, offset, capacity is the pointer to store for a slice with that capacity, which starts offset
	// bytes into the Window p, count. It is p when the capacity is zero, lest it point past the end, and when the
	// offset is outside the window, as it may be where the source would not compute it.
	Offset
	// Check c, x is x. Unless c holds it panics with a runtime.Error whose cause is Text. No pass drops a check
	// that can fail. Among the iterations of a Screma, any failing check may be the one that is raised.
	Check

	// Assume c leaves the region, for its source text to run, unless c holds. Need says what c means.
	// It has no result, and stands only in a region's outermost block, before any store.
	Assume
	// Span base, lo, hi is the Extent of the bytes from base+lo up to base+hi.
	Span
	// Rows base, lo, hi, stride, at, count is the Extent of what some pointers in memory refer to. The pointers lie
	// stride bytes apart, from base+lo up to base+hi. Each refers to elements of Size bytes: as many as the I64
	// that lies at bytes after it, or count of them when at is zero.
	Rows
	// Disjoint x, y reports whether two extents share no byte.
	Disjoint
	// Distinct x reports whether no two rows of an extent share a byte.
	Distinct
	// Grain n, work is the number of iterations in a block, an I64 of at least 1, when n iterations that take
	// about work nanoseconds each, an F64, are split among cores. It depends on its arguments alone.
	// Flagged Scatter, it is n in a build for the race detector, which would report the repeated stores.
	Grain

	// If c runs Blocks[0] or else Blocks[1]. Neither has parameters. Its results are what that block yields.
	If
	// Loop lo, hi, inits... runs Blocks[0] for each I64 index from lo up to hi, in order. The block takes the index
	// and the carried values, which start as inits. It yields a Bool that says whether to go on, then the next
	// carried values. The results are the last carried values.
	Loop
	// While inits... is a loop without an index. Blocks[1] takes the carried values and yields whether to run an
	// iteration. Blocks[0] takes them too, and yields as a Loop's block does.
	While
	// Screma lo, hi, inits... maps and reduces. It gives what the Loop with the same operands and block gives, whose
	// block always goes on; but its iterations are independent. Each updates the carried arrays, its destinations,
	// at elements that no other touches. The carried scalars are accumulators: Blocks[1] yields a neutral value for
	// each, and Blocks[2] takes two sets of them and yields their combination, associatively and commutatively.
	// So the iterations may be dealt into any groups, each folded in index order from the neutral values, and
	// the outcomes combined with inits.
	Screma
	// SegOp is a Screma whose iterations run on several cores. Each starts from the neutral values, and their
	// outcomes are combined with inits in index order, so that the result never depends on timing.
	SegOp
	// Call args... runs Callee. Array arguments are consumed when the callee returns a version of them.
	Call
	// Try scalars... calls Callee, the region of another program, on the arrays as they are. If its guard fails, Blocks[0], which has no
	// parameters, runs instead and yields the results.
	Try

	// A region for a GPU is a transaction: Begin, the Mirrors, Start, work on the device, the Exports, and Commit, all
	// in its outermost block. Between Start and Commit only the device's memory is read and written, but for headers.
	// A failure of any kind before Commit, a Check's included, leaves the region as a failed Assume does.

	// Begin work leaves the region unless a device may be worth trying, where one core takes work nanoseconds, an F64.
	Begin
	// Mirror p, lo, hi, access is the pointer p, for use after Start. It gives the device the bytes from p+lo up to
	// p+hi, which the region treats as the I64 access, an [Access], says.
	Mirror
	// MirrorRows base, lo, hi, stride, at, count, access does the same for the memory that Rows describes. It has no result.
	MirrorRows
	// Start bytes uploads what is mirrored. The results are expected to take that many bytes.
	Start
	// Launch threads, width runs Blocks[0] as one kernel, which could keep that many threads busy. The block has no
	// parameters, and yields only arrays. If it holds a Screma flagged Grid, each iteration of that goes to a team of
	// width threads; every thread runs what precedes the Screma, and one runs what follows it. Otherwise one thread
	// runs it all.
	Launch
	// Worker is the number of the team that runs an iteration in a Launch, an I64 below [MaxWorkers] and below the
	// number of iterations. No two iterations that run at the same time have the same one.
	Worker
	// Trim p, count says that only the first count elements of the Alloc p, of Size bytes, will be used. It has no result.
	Trim
	// Export p is the pointer p, for use after Commit.
	Export
	// Commit copies to the host what the region has changed and exported.
	Commit

	numOps
)

// MaxAllocation is the bytes above which make panics, on the platforms with the largest heap.
const MaxAllocation = 1 << 48

// The Texts of the Checks that the compiler tells apart.
const (
	IndexFault    = "index out of range"
	SliceFault    = "slice bounds out of range"
	NilFault      = "invalid memory address or nil pointer dereference"
	SizeFault     = "makeslice: len out of range" // it holds a count to MaxAllocation
	CapacityFault = "makeslice: cap out of range"

	// ColdFault stands for source text which panics or returns an error. If it fails, that text must run. See passes/cold.
	ColdFault = "panic or error return"
)

// MaxWorkers bounds the teams of a Launch that asks for its Worker.
const MaxWorkers = 1 << 15

// An Access says what a region does with the memory of a Mirror.
type Access int64

// The kinds of access.
const (
	ReadOnly  Access = iota // it stores nothing
	WriteOnly               // it stores every byte, and loads none
	Updated                 // it stores every byte, and may load
	Partial                 // it may do anything
)

var opNames = [numOps]string{
	Add: "add", Sub: "sub", Mul: "mul", Div: "div", Rem: "rem", Neg: "neg", Min: "min", Max: "max",
	And: "and", Or: "or", Xor: "xor", Not: "not", Shl: "shl", Shr: "shr",
	Eq: "eq", Ne: "ne", Lt: "lt", Le: "le", Select: "select", Convert: "convert", Bitcast: "bitcast",
	Abs: "abs", Sqrt: "sqrt", Floor: "floor", Ceil: "ceil", Trunc: "trunc", RoundEven: "roundeven", FMA: "fma",
	Lib: "lib", Window: "window", Load: "load", Store: "store", Alloc: "alloc", Offset: "offset", Check: "check",
	Assume: "assume", Span: "span", Rows: "rows", Disjoint: "disjoint", Distinct: "distinct", Grain: "grain",
	If: "if", Loop: "loop", While: "while", Screma: "screma", SegOp: "segop", Call: "call", Try: "try",
	Begin: "begin", Mirror: "mirror", MirrorRows: "mirrorrows", Start: "start", Launch: "launch", Worker: "worker",
	Trim: "trim", Export: "export", Commit: "commit",
}

func (op Op) String() string { return opNames[op] }

// IsScalar reports whether op computes one scalar from scalars, touching no memory.
func (op Op) IsScalar() bool { return Add <= op && op <= Lib }

// IsComparison reports whether op is Eq, Ne, Lt or Le.
func (op Op) IsComparison() bool { return Eq <= op && op <= Le }

// IsCommutative reports whether the two operands of op may be swapped.
func (op Op) IsCommutative() bool {
	switch op {
	case Add, Mul, Min, Max, And, Or, Xor, Eq, Ne:
		return true
	}
	return false
}

// IsTransactional reports whether op is a step of a GPU region's transaction, and has an effect but no result.
func (op Op) IsTransactional() bool {
	return op == Begin || op == MirrorRows || op == Start || op == Trim || op == Commit
}

// IsLoop reports whether op runs a block repeatedly.
func (op Op) IsLoop() bool { return Loop <= op && op <= SegOp }

// IsCounted reports whether op is a loop with an index.
func (op Op) IsCounted() bool { return op.IsLoop() && op != While }
