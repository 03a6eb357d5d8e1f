package ir

import (
	"fmt"
	"slices"
	"strings"
)

// A Pos is a place in the source. File is a base name, so that output never depends on paths.
type Pos struct {
	File      string
	Line, Col int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Flags qualify a statement.
type Flags uint32

// The flags.
const (
	Exact       Flags = 1 << iota // a float operation that may be neither regrouped nor approximated
	Fuse                          // an accumulator's Add or Sub, which may be fused with a Mul that feeds it
	Sequential                    // a loop that must run in order
	Independent                   // a loop whose author vouches that its iterations' accesses are independent
	Lanes                         // a Screma that is to become a kernel
	Associative                   // a float operation that the author has declared associative
	Commutative                   // a Call of an Operator whose operands may be swapped
	Ordered                       // a Screma whose groups must be consecutive iterations, combined in order
	Prefix                        // a Screma whose body also reads its accumulators, and must see the Loop's values
	Nest                          // the loop that its region was made for
	Scatter                       // a Store that other iterations may repeat, with the same value; and the one loop of which that holds
	Cursor                        // a Check that keeps a moving slice within its memory; and each loop that moves it, whose later iterations rely on the check
	Uninit                        // an Alloc whose every byte is written before it is read, and need not be zero
	Pooled                        // an Alloc that nothing needs once the block that holds it has ended
	Border                        // a Loop over the few iterations that were split from the ends of another
	Rare                          // a loop that is Sequential only because it seldom runs
	Placed                        // an Alloc whose second operand is where it lies, within another block
	Grid                          // a Screma whose iterations are dealt to the threads of a kernel; within another, the two share one grid
	Fastest                       // of the Scremas that share a grid, the one whose consecutive iterations go to consecutive threads
	Strips                        // a Fastest whose iterations are dealt a few at a time, so that a block also spans many of the next loop's
	Team                          // a Screma inside a Grid's, whose iterations are dealt to the threads of one team
	Tiled                         // a Grid that is a matrix product, and works on tiles in shared memory
	Wide                          // an access that a thread makes for several consecutive iterations at once, or a Grid of which it takes a run
	Replayed                      // an access that relies on the checks of earlier loops, which a derivative does not repeat
	Stream                        // a Store that fills memory which its nest does not read, so that the caches need not keep it
	Biased                        // a float Min or Max whose derivative goes to the first operand in a tie
	Vouched                       // a Load in a kernel that is safe in every iteration, even one that a branch keeps from it
)

// A Stmt applies an operation to values.
type Stmt struct {
	Op      Op
	Args    []*Value
	Results []*Value
	Blocks  []*Block
	Pos     Pos
	Flags   Flags
	Text    string // see Lib and Check; for a Load or Store, the source expression
	Size    int64  // see Window, Alloc, Offset and Rows
	Callee  *Func  // see Call and Try
	Need    *Need  // see Assume

	// Fold is set on a Store in a Screma that combines a term into what a Load just before it read: a histogram's
	// update. It is the operator. Iterations may share the elements of such an array, and touch it in no other way.
	Fold Op
}

// A Block is a sequence of statements with parameters and results. It may use any value defined before it in the
// blocks around it.
type Block struct {
	Params []*Value
	Stmts  []*Stmt
	Yield  []*Value
}

// Result is the only result of s.
func (s *Stmt) Result() *Value { return s.Results[0] }

// AddResult gives s another result, like v.
func (s *Stmt) AddResult(v *Value) *Value {
	result := v.Like()
	result.Def = s
	s.Results = append(s.Results, result)
	return result
}

// Speculable reports whether s may run where the source would not have run it: it is cheap to reason about, has no
// effect, and cannot fault.
func (s *Stmt) Speculable() bool {
	if (s.Op == Div || s.Op == Rem) && s.Result().Type.IsInteger() {
		return s.Args[1].IsConst() && s.Args[1].Bits() != 0
	}
	return s.Op.IsScalar() || s.Op == Window || s.Op == Offset
}

// Repeatable reports whether running s once is as good as running it many times with the same operands.
func (s *Stmt) Repeatable() bool {
	return s.Speculable() || s.Op.IsScalar() || s.Op == Load || s.Op == Check || s.Op == Call && s.Callee.Kind == Operator
}

// Commutes reports whether the two operands of s may be swapped.
func (s *Stmt) Commutes() bool { return s.Op.IsCommutative() && s.Flags&Biased == 0 }

// Fuses reports whether operand k of s is a product that may be rounded together with s.
func (s *Stmt) Fuses(k int) bool {
	term := s.Args[k]
	return s.Flags&Fuse != 0 && (s.Op == Add || s.Op == Sub && k == 1) && term.Op() == Mul && term.Def.Flags&Exact == 0
}

// IsInexact reports whether a statement of a raised program regroups floats or approximates a function.
func (s *Stmt) IsInexact() bool {
	switch {
	case s.Op == Screma || s.Op == SegOp:
		return s.Combine().Any(rounds)
	case s.Op == Store:
		return (s.Fold == Add || s.Fold == Mul) && s.Args[3].Type.IsFloat()
	case s.Op == Call && s.Callee.Kind == Operator:
		return s.Callee.Body.Any(rounds)
	}
	return s.Approximates() && s.Flags&Exact == 0 || rounds(s) && s.Flags&(Fuse|Associative) != 0
}

func rounds(s *Stmt) bool {
	return (s.Op == Add || s.Op == Sub || s.Op == Mul || s.Op == Div) && s.Result().Type.IsFloat()
}

// Approximates reports whether s is a Lib whose vector form may differ from Go's in the last bits.
func (s *Stmt) Approximates() bool {
	return s.Op == Lib && strings.HasPrefix(s.Text, "math.") && !slices.Contains(exactMath, s.Text)
}

// IsCursorCheck reports whether s is a Check that is flagged Cursor.
func (s *Stmt) IsCursorCheck() bool { return s.Op == Check && s.Flags&Cursor != 0 }

var exactMath = []string{"math.Round", "math.Min", "math.Max", "math.Dim", "math.Mod"}

// IsAccess reports whether s is a Load or a Store.
func (s *Stmt) IsAccess() bool { return s.Op == Load || s.Op == Store }

// Body is the block that a loop repeats.
func (s *Stmt) Body() *Block { return s.Blocks[0] }

// Test is the block that decides whether a While runs an iteration.
func (s *Stmt) Test() *Block { return s.Blocks[1] }

// Neutral is the block that yields the neutral values of a Screma or SegOp.
func (s *Stmt) Neutral() *Block { return s.Blocks[1] }

// Combine is the block that merges two sets of accumulators of a Screma or SegOp.
func (s *Stmt) Combine() *Block { return s.Blocks[2] }

// Terms is a block that a scan has once it is dealt to a GPU's threads. It takes what the body takes, and yields the
// next accumulators alone, without storing.
func (s *Stmt) Terms() *Block { return s.Blocks[3] }

// Lo is the first index of a counted loop.
func (s *Stmt) Lo() *Value { return s.Args[0] }

// Hi is the index at which a counted loop stops.
func (s *Stmt) Hi() *Value { return s.Args[1] }

// Index is the index of a counted loop.
func (s *Stmt) Index() *Value { return s.Body().Params[0] }

// Inits returns the first carried values of a loop. Like Carried and Nexts it shares storage with the loop, and
// lines up with Results.
func (s *Stmt) Inits() []*Value { return s.Args[len(s.Args)-len(s.Results):] }

// Carried returns the parameters through which a loop's body receives the carried values.
func (s *Stmt) Carried() []*Value { return s.Body().Params[len(s.Body().Params)-len(s.Results):] }

// Nexts returns the carried values that a loop's body yields.
func (s *Stmt) Nexts() []*Value { return s.Body().Yield[1:] }

// Again is the value by which a loop's body says whether to go on.
func (s *Stmt) Again() *Value { return s.Body().Yield[0] }

// Carry adds a carried value to a loop. It starts as init and does not change until the caller sets its next value.
func (s *Stmt) Carry(init *Value) (param, result *Value) {
	param = init.Like()
	s.Args = append(s.Args, init)
	s.Body().Params = append(s.Body().Params, param)
	s.Body().Yield = append(s.Body().Yield, param)
	if s.Op == While {
		s.Test().Params = append(s.Test().Params, init.Like())
	}
	return param, s.AddResult(init)
}

// DropResult removes the kth result of an If, or the kth carried value of a Loop or While. The caller has replaced
// its uses.
func (s *Stmt) DropResult(k int) {
	fromEnd := len(s.Results) - k
	drop := func(values *[]*Value) {
		at := len(*values) - fromEnd
		*values = slices.Delete(*values, at, at+1)
	}
	drop(&s.Results)
	drop(&s.Blocks[0].Yield)
	if s.Op == If {
		drop(&s.Blocks[1].Yield)
		return
	}
	drop(&s.Args)
	drop(&s.Body().Params)
	if s.Op == While {
		drop(&s.Test().Params)
	}
}
