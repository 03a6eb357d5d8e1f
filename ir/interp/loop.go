package interp

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

func (r *run) loop(s *ir.Stmt) []uint64 {
	inits := r.values(s.Inits())
	if s.Op == ir.While {
		return r.while(s, inits)
	}
	lo, hi := int64(r.value(s.Lo())), int64(r.value(s.Hi()))
	switch {
	case hi <= lo:
		return inits
	case s.Op == ir.SegOp:
		return r.dealt(s, lo, hi, hi-lo, inits)
	case s.Op == ir.Screma && r.Groups > 0 && !needsOrder(s):
		return r.dealt(s, lo, hi, int64(r.Groups), inits)
	}
	return r.fold(s, lo, hi, 1, inits)
}

// needsOrder reports whether a Screma means something else than that its iterations may be dealt at will.
func needsOrder(s *ir.Stmt) bool {
	for inner := range s.All() {
		if inner.Fold != 0 || inner.Flags&ir.Scatter != 0 {
			return true
		}
	}
	return s.Flags&(ir.Prefix|ir.Ordered) != 0
}

func (r *run) iterate(s *ir.Stmt, args []uint64) (again bool, nexts []uint64) {
	if r.iterations++; r.MaxIterations > 0 && r.iterations > r.MaxIterations {
		stop(TooLong, s, "more than %d iterations", r.MaxIterations)
	}
	yield := r.block(s.Body(), args)
	return yield[0] != 0, yield[1:]
}

func (r *run) while(s *ir.Stmt, carried []uint64) []uint64 {
	for again := true; again && r.block(s.Test(), carried)[0] != 0; {
		again, carried = r.iterate(s, carried)
	}
	return carried
}

func (r *run) fold(s *ir.Stmt, lo, hi, step int64, carried []uint64) []uint64 {
	for i, again := lo, true; again && lo <= i && i < hi; i += step {
		again, carried = r.iterate(s, append([]uint64{uint64(i)}, carried...))
	}
	return carried
}

// dealt folds each of several groups from the neutral values, and combines their outcomes with inits, in order.
func (r *run) dealt(s *ir.Stmt, lo, hi, groups int64, inits []uint64) []uint64 {
	neutral := withAccumulators(s, inits, r.block(s.Neutral(), nil))
	var outcomes [][]uint64
	for g := range groups {
		if r.Groups > 0 {
			g = groups - 1 - g
		}
		outcomes = append(outcomes, accumulators(s, r.fold(s, lo+g, hi, groups, neutral)))
	}
	if r.Groups > 0 {
		slices.Reverse(outcomes)
	}
	total := accumulators(s, inits)
	for _, outcome := range outcomes {
		total = r.block(s.Combine(), append(total, outcome...))
	}
	return withAccumulators(s, inits, total)
}

// accumulators picks the scalars out of the carried values of s.
func accumulators(s *ir.Stmt, carried []uint64) (scalars []uint64) {
	for k, v := range s.Results {
		if v.Type != ir.Version {
			scalars = append(scalars, carried[k])
		}
	}
	return scalars
}

// withAccumulators returns the carried values of s with other scalars.
func withAccumulators(s *ir.Stmt, carried, scalars []uint64) []uint64 {
	carried = slices.Clone(carried)
	for k, v := range s.Results {
		if v.Type != ir.Version {
			carried[k], scalars = scalars[0], scalars[1:]
		}
	}
	return carried
}
