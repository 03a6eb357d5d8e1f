package lanes

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// ScanRound is the number of iterations of a long scan that the cores share at a time.
const ScanRound = 1 << 17

// A Scan is an accumulator that is carried from gang to gang as one running total, and not as a total for each lane.
// That is so when the body reads it, and when it is a count, which a scalar register keeps most cheaply.
type Scan struct {
	Number int       // among the carried scalars
	Param  *ir.Value // the total before an iteration
	Step   *ir.Stmt  // combines Param with Delta; nil if the total never changes
	Delta  *ir.Value
	Ready  int // the statements of the body that define Delta, none of which uses Param

	// When is set for a count: an I64 to which an iteration adds one if this holds, and otherwise nothing.
	When Condition
}

// A Condition holds when each of its literals does.
type Condition []Literal

// A Literal holds when a Bool has the given truth.
type Literal struct {
	Of    *ir.Value
	Truth bool
}

// and returns the condition that also asks for x to have the given truth.
func (c Condition) and(x *ir.Value, truth bool) Condition {
	switch {
	case x.Op() == ir.Not:
		return c.and(x.Arg(0), !truth)
	case x.Op() == ir.And && truth, x.Op() == ir.Or && !truth:
		return c.and(x.Arg(0), truth).and(x.Arg(1), truth)
	case slices.Contains(c, Literal{x, truth}):
		return c
	}
	return append(slices.Clip(c), Literal{x, truth})
}

func (c Condition) equals(d Condition) bool {
	return len(c) == len(d) && !slices.ContainsFunc(c, func(l Literal) bool { return !slices.Contains(d, l) })
}

// A Compaction is a Store that runs exactly when a count grows, at an offset that is a multiple of the count plus
// something uniform. So the active lanes of a gang write one element after another.
type Compaction struct {
	Count  *Scan
	Stride int64
	Start  Sum
}

// Scans returns the accumulators that are running totals.
func (sh *Shapes) Scans() []*Scan { return sh.scans }

// Scannable reports whether lanes can give the body the values that it must see. A Screma flagged [ir.Prefix] needs
// each accumulator to stay as it is, or to be combined once, in the outermost block, with a value that is defined
// before the accumulator is first used.
func (sh *Shapes) Scannable() bool { return !sh.unscannable }

// Compaction returns the compaction that s is, or nil.
func (sh *Shapes) Compaction(s *ir.Stmt) *Compaction { return sh.compactions[s] }

// Count returns the count whose total x is, perhaps with another sign, or nil.
func (sh *Shapes) Count(x *ir.Value) *Scan {
	if x.Op() == ir.Convert && x.Type == ir.U64 {
		x = x.Arg(0)
	}
	for _, scan := range sh.scans {
		if scan.Param == x && scan.When != nil {
			return scan
		}
	}
	return nil
}

func (sh *Shapes) findScans(screma *ir.Stmt) {
	prefix, uses, nexts := screma.Flags&ir.Prefix != 0, screma.CountUses(), ir.Scalars(screma.Nexts())
	for k, param := range ir.Scalars(screma.Carried()) {
		scan := recognise(screma.Body(), param, nexts[k])
		private := scan != nil && uses[param] == 1 && uses[nexts[k]] == 1
		if scan == nil {
			scan = conditionalIncrement(param, nexts[k], uses)
			private = scan != nil
		}
		if scan == nil || !scan.schedule(screma.Body()) {
			sh.unscannable = sh.unscannable || prefix
			continue
		}
		scan.Number = k
		if prefix && !private || private && scan.When != nil && screma.Op != ir.Loop && onlyAdds(screma.Combine(), k, uses) {
			sh.scans = append(sh.scans, scan)
		}
	}
	sh.findCompactions(screma.Body(), nil)
}

// recognise returns the scan that takes param to next in one step, or nil.
func recognise(body *ir.Block, param, next *ir.Value) *Scan {
	if next == param {
		return &Scan{Param: param}
	}
	operators := []ir.Op{ir.Add, ir.Mul, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor}
	if !slices.Contains(operators, next.Op()) || !slices.Contains(body.Stmts, next.Def) || !slices.Contains(next.Def.Args, param) {
		return nil
	}
	scan := &Scan{Param: param, Step: next.Def, Delta: next.Arg(1 - slices.Index(next.Def.Args, param))}
	if next.Op() == ir.Add && next.Type == ir.I64 {
		scan.When, _ = indicated(scan.Delta, nil)
	}
	return scan
}

// conditionalIncrement returns the count whose next value is a choice between param and param+1, provided that
// nothing else uses any of the three. Its Delta is what chooses.
func conditionalIncrement(param, next *ir.Value, uses map[*ir.Value]int) *Scan {
	if next.Op() != ir.Select || uses[param] != 2 || uses[next] != 1 {
		return nil
	}
	for arm := 1; arm <= 2; arm++ {
		more := next.Arg(arm)
		if next.Arg(3-arm) == param && more.Op() == ir.Add && uses[more] == 1 &&
			slices.Contains(more.Def.Args, param) && slices.Contains(more.Def.Args, ir.Int64(1)) {
			return &Scan{Param: param, Step: more.Def, Delta: next.Arg(0), When: Condition{}.and(next.Arg(0), arm == 1)}
		}
	}
	return nil
}

// indicated adds to c the condition under which x is one, if it is zero otherwise.
func indicated(x *ir.Value, c Condition) (Condition, bool) {
	switch {
	case x.IsConst() && x.Bits() == 1:
		return c, true
	case x.Op() == ir.Convert && x.Arg(0).Type.IsInteger():
		return indicated(x.Arg(0), c)
	case x.Op() == ir.Select && x.Arg(2) == ir.Zero(x.Type):
		return indicated(x.Arg(1), c.and(x.Arg(0), true))
	case x.Op() == ir.Select && x.Arg(1) == ir.Zero(x.Type):
		return indicated(x.Arg(2), c.and(x.Arg(0), false))
	}
	return nil, false
}

// schedule sets scan.Ready, and reports whether the total is first used after that.
func (scan *Scan) schedule(body *ir.Block) bool {
	if scan.Delta == nil {
		return true
	}
	scan.Ready = 1 + slices.Index(body.Stmts, scan.Delta.Def)
	return !slices.Contains(body.Params[1:], scan.Delta) && !slices.ContainsFunc(body.Stmts[:scan.Ready], func(s *ir.Stmt) bool {
		return (s != scan.Step || scan.When == nil) && s.UsesAny(func(v *ir.Value) bool { return v == scan.Param })
	})
}

// onlyAdds reports whether combine adds the two values of accumulator k, and does nothing else with them.
func onlyAdds(combine *ir.Block, k int, uses map[*ir.Value]int) bool {
	sum, left, right := combine.Yield[k], combine.Params[k], combine.Params[len(combine.Yield)+k]
	return sum.Op() == ir.Add && slices.Contains(sum.Def.Args, left) && slices.Contains(sum.Def.Args, right) &&
		uses[left] == 1 && uses[right] == 1 && uses[sum] == 1
}

// findCompactions looks at the stores of a block that runs when path holds.
func (sh *Shapes) findCompactions(b *ir.Block, path Condition) {
	for _, s := range b.Stmts {
		if s.Op == ir.If {
			sh.findCompactions(s.Blocks[0], path.and(s.Args[0], true))
			sh.findCompactions(s.Blocks[1], path.and(s.Args[0], false))
		}
		if s.Op != ir.Store || !sh.Uniform(s.Args[1]) {
			continue
		}
		start, others := sh.Separate(Split(s.Args[2]))
		if len(others) != 1 || !IsShort(others[0].Times) {
			continue
		}
		if count := sh.Count(others[0].Of); count != nil && count.When.equals(path) {
			sh.compactions[s] = &Compaction{count, others[0].Times, start}
		}
	}
}
