package ir

import "fmt"

// A Program is one region and the functions that it calls.
type Program struct {
	Funcs   []*Func // the region comes first; calls never form a cycle
	Stage   Stage
	Remarks []Remark

	// Recoverable says that a panic in the region might be recovered before it leaves the entry.
	Recoverable bool
	// Covered says that the region is a nest inside another, which has a version for a GPU.
	Covered bool

	// Capacities says, of the region's parameters that point to a slice's elements, which other one is its capacity.
	// Both are given by position.
	Capacities map[int]int

	// Library returns the function that computes a Lib statement with plain operations, or nil if there is none.
	// The function belongs to the library and must not be modified.
	Library func(name string, operand Type) *Func

	// ShowSchedule, unless it is nil, is given the tree of each order that is found for the region's nest.
	ShowSchedule func(tree string)
}

// A Stage is a set of rules about which operations may appear.
type Stage uint8

// The stages.
const (
	SOACS Stage = iota // no SegOp
	Seq                // no SegOp, and a Screma only as the loop of a kernel
	MC                 // a Screma only as the loop of a kernel
	GPU                // no SegOp; an Assume may stand anywhere outside a Launch
)

// A Func is a function. Its parameters and results are those of its block.
type Func struct {
	Name string
	Kind Kind
	Pos  Pos
	Body *Block

	// Retreats says of a region that when a check in it fails, it reports that it has not run.
	Retreats bool

	// Vector is, for a kernel, the same function with each Lib expanded: the form that becomes assembly.
	Vector *Func
	// Approximate says of such a form that its last bits may differ from those of the kernel.
	Approximate bool
}

// A Kind says what part a function plays.
type Kind uint8

// The kinds of function.
const (
	// A Plain function is called by others.
	Plain Kind = iota
	// A Region stands for source statements, and may Assume.
	Region
	// A Kernel runs a range of a loop whose iterations become vector lanes. Its first two parameters are the range.
	// Its block is speculable statements and then one Screma over that range, whose results it yields. Each init
	// of the Screma is a parameter. Inside are no Screma, SegOp, Call, Window or guard operations.
	Kernel
	// An Operator is an associative function of scalars, without effects. With n results, it takes n left operands,
	// n right ones, its n neutral values, and then whatever else it needs.
	Operator
)

// Region is the function that the program was made for.
func (p *Program) Region() *Func { return p.Funcs[0] }

// A Remark says what became of a source loop, or what stopped it.
type Remark struct {
	Pos  Pos
	Kind RemarkKind
	Text string // in the source's names; may be empty when Kind says it all
}

// A RemarkKind classifies a remark.
type RemarkKind uint8

// The kinds of remark.
const (
	NotParallel   RemarkKind = iota // Text is why the loop must run in order
	Raised                          // its iterations are independent; Text names its reductions
	Unrolled                        // it was replaced by copies of its body
	Vectorised                      // its iterations are the lanes of a kernel
	NotVectorised                   // Text is why it is not a kernel
	Fused                           // it was merged into, or is computed within, the loop at Text
	Spread                          // its iterations are shared among cores
	Contracted                      // it is blocked as a matrix product; Text names the three loops
	Scheduled                       // its nest also runs in another order, which Text describes
	Bordered                        // the iterations near its ends run apart from the rest
	Separated                       // a stencil in it is summed down columns first, and then across
	Checkpointed                    // its reversal keeps its state only at the start of each segment
)

// Remark records a remark about the loop at pos.
func (p *Program) Remark(pos Pos, kind RemarkKind, text string) {
	p.Remarks = append(p.Remarks, Remark{pos, kind, text})
}

// Declined is the error of a pass that gives up on a region, whose source text then stays. It is not a fault.
type Declined struct {
	Reason string
	Pos    Pos  // of the cause, if it has one place
	Budget bool // the region is only too much work to compile
}

func (d *Declined) Error() string { return d.Reason }

// Decline returns a [Declined] with the given reason, in the source's names.
func Decline(format string, args ...any) error {
	return &Declined{Reason: fmt.Sprintf(format, args...)}
}

// Exceeds returns a [Declined] for a region that has more of something than a budget allows.
func Exceeds(limit int, what string) error {
	return &Declined{Reason: fmt.Sprintf("it exceeds the budget of %d %s", limit, what), Budget: true}
}
