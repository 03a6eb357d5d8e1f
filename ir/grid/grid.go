// Package grid describes the loops of a GPU kernel: what the passes that shape a launch and the target that writes its
// kernel must agree on.
package grid

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// The threads of a warp and of a block.
const (
	Warp  = 32
	Block = 256
)

// Strip is how many iterations of a loop flagged Strips go to consecutive threads: enough to fill a memory sector.
const Strip = 8

// Of returns the outermost loop of a Launch's grid, or nil if one thread runs it.
func Of(launch *ir.Stmt) *ir.Stmt {
	for _, s := range launch.Blocks[0].Stmts {
		if s.Flags&ir.Grid != 0 {
			return s
		}
	}
	return nil
}

// Loops returns a Screma and those inside it that share its grid, outermost first.
func Loops(outer *ir.Stmt) []*ir.Stmt {
	loops := []*ir.Stmt{outer}
	for s := range outer.Body().All() {
		if s.Flags&ir.Grid != 0 {
			loops = append(loops, s)
		}
	}
	return loops
}

// Fastest returns the loop of a grid along which consecutive threads lie.
func Fastest(outer *ir.Stmt) *ir.Stmt {
	loops := Loops(outer)
	return loops[max(0, slices.IndexFunc(loops, func(s *ir.Stmt) bool { return s.Flags&ir.Fastest != 0 }))]
}

// Outermost lists the Scremas of a block that lie in no other.
func Outermost(b *ir.Block) (found []*ir.Stmt) {
	for _, s := range b.Stmts {
		if s.Op == ir.Screma {
			found = append(found, s)
			continue
		}
		for _, inner := range s.Blocks {
			found = append(found, Outermost(inner)...)
		}
	}
	return found
}

// IsMap reports whether a loop is a Screma without accumulators.
func IsMap(s *ir.Stmt) bool { return s.Op == ir.Screma && len(ir.Scalars(s.Results)) == 0 }

// IsScan reports whether a loop is a scan that a whole grid shares.
func IsScan(s *ir.Stmt) bool { return s.Flags&(ir.Prefix|ir.Grid) == ir.Prefix|ir.Grid }

// OutcomeSize bounds the bytes that a loop's accumulators take as a struct.
func OutcomeSize(loop *ir.Stmt) int64 {
	var size int64
	for _, v := range ir.Scalars(loop.Results) {
		width := int64(v.Type.Size())
		size = (size+width-1)/width*width + width
	}
	return (size + 7) &^ 7
}

// ScanRounds is how many iterations of a scan each thread of a tile holds in its registers.
func ScanRounds(scan *ir.Stmt) int64 {
	if scan.Body().HasLoop() || scan.Body().Size() > 100 {
		return 1
	}
	return max(1, 32/OutcomeSize(scan))
}

// IsWide reports whether s is an access that a thread makes for all its lanes at once.
func IsWide(s *ir.Stmt) bool { return s.IsAccess() && s.Flags&ir.Wide != 0 }

// Lanes is how many consecutive iterations of a loop one thread runs, so that its widest access moves 16 bytes.
func Lanes(loop *ir.Stmt) int64 {
	lanes := int64(0)
	for _, s := range loop.Body().Stmts {
		if !IsWide(s) {
			continue
		}
		if fit := int64(16 / s.Args[0].Array.Elem.Size()); lanes == 0 || fit < lanes {
			lanes = fit
		}
	}
	return max(lanes, 1)
}

// RunLoop returns the loop of a grid of which each thread takes a run of iterations, or nil.
func RunLoop(outer *ir.Stmt) *ir.Stmt {
	for _, loop := range Loops(outer) {
		if loop.Flags&ir.Wide != 0 {
			return loop
		}
	}
	return nil
}

// Run is the length of such a run. Its stores wait in registers, so it is shorter if they are many.
func Run(outer *ir.Stmt) int64 {
	var stored int64
	for s := range outer.All() {
		if s.Op == ir.Store {
			stored += int64(max(s.Args[0].Array.Elem.Size(), 4))
		}
	}
	return max(32/max(stored, 4), 2)
}

// A Stride says how an access moves from one iteration of a loop to the next.
type Stride uint8

// The strides.
const (
	Still Stride = iota // it does not
	Near                // to the next element or so, which lets neighbouring threads share a transaction
	Far
)

// nearBytes is the size of a memory sector.
const nearBytes = 32

// StrideOf classifies an access with respect to a loop around it. The bounds of loops in between do not count.
func StrideOf(polys *poly.Table, access, loop *ir.Stmt) Stride {
	index := loop.Index()
	known := map[*ir.Value]bool{index: true}
	var moves func(v *ir.Value) bool
	moves = func(v *ir.Value) bool {
		if _, ok := known[v]; !ok {
			known[v] = v.Def != nil && slices.ContainsFunc(ir.Scalars(v.Def.Args), moves)
		}
		return known[v]
	}
	if moves(access.Args[1]) {
		return Far
	}
	moving, _ := polys.Of(access.Args[2]).Partition(moves)
	if len(moving.Terms) == 0 {
		return Still
	}
	t := moving.Terms[0]
	if len(moving.Terms) > 1 || len(t.Monomial) > 1 || max(t.Coef, -t.Coef) > nearBytes || !follows(t.Monomial[0].Value, index) {
		return Far
	}
	return Near
}

// follows reports whether v is an index, give or take a shift, a clamp or a change of type.
func follows(v, index *ir.Value) bool {
	switch v.Op() {
	case ir.Add, ir.Sub, ir.Min, ir.Max, ir.Convert, ir.Check:
		return slices.ContainsFunc(v.Def.Args, func(arg *ir.Value) bool { return follows(arg, index) })
	}
	return v == index
}

// Params returns the values that the kernel of a Launch takes from the host.
func Params(launch *ir.Stmt) []*ir.Value {
	return ir.Scalars((&ir.Stmt{Args: launch.Args[1:], Blocks: launch.Blocks}).Free())
}

// Launches lists those of a function.
func Launches(f *ir.Func) []*ir.Stmt {
	return slices.DeleteFunc(slices.Collect(f.Body.All()), func(s *ir.Stmt) bool { return s.Op != ir.Launch })
}

// MayFail reports whether some kernel of a function has a check. All its kernels then take the failure word.
func MayFail(f *ir.Func) bool {
	return slices.ContainsFunc(Launches(f), func(s *ir.Stmt) bool { return s.Blocks[0].Contains(ir.Check) })
}

// HasState reports whether the blocks of a kernel meet in memory, or have so much of their own to merge that there
// should be few of them. The kernel then takes that memory last.
func HasState(launch *ir.Stmt) bool {
	loop := Of(launch)
	return loop != nil && (!IsMap(loop) || launch.Blocks[0].Contains(ir.Window))
}
