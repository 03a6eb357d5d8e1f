package compile

import (
	"cmp"
	"errors"
	"slices"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/cold"
)

// errColdTail declines a tail for what only coldSource lets it hold. A shorter one may do without.
var errColdTail = ir.Decline("it may fail after it has written, or would run goroutines one by one")

// lowerTail is [lower.Tail]. Cold paths let a tail start before the one for a GPU, which is then never reached. So it
// does that only for the sake of more loops.
func lowerTail(source *lower.Source, site Site) (tail *lower.Region, start int, refusals []ir.Remark) {
	tail, start, refusals = lower.Tail(source, site.Decl, site.Exact, 0)
	if tail == nil || site.DeviceTail == nil {
		return tail, start, refusals
	}
	if from := slices.Index(site.Decl.Body.List, site.DeviceTail.Start); start < from {
		if shorter, at, _ := lower.Tail(source, site.Decl, site.Exact, from); shorter != nil && countLoops(shorter) == countLoops(tail) {
			return shorter, at, refusals
		}
	}
	return tail, start, refusals
}

func countLoops(region *lower.Region) (n int) {
	for s := range region.Program.Region().Body.All() {
		if s.Op.IsLoop() {
			n++
		}
	}
	return n
}

// sharesForked reports whether the nests of a tail share among cores each loop that its source runs in goroutines.
func sharesForked(tail *lower.Region, nests []*ir.Program) bool {
	return !slices.ContainsFunc(tail.Forked, func(pos ir.Pos) bool {
		return !slices.ContainsFunc(nests, func(nest *ir.Program) bool {
			return nest.Stage != ir.GPU && slices.ContainsFunc(nest.Remarks, func(r ir.Remark) bool { return r.Pos == pos && r.Kind == ir.Raised })
		})
	})
}

// optimiseLoop is optimise for a loop's own region, which must be able to give way to the source on a cold path.
// It reports whether the region may leave its last iterations to the source.
func (u *Unit) optimiseLoop(lowered *lower.Region) (resumed bool, err error) {
	p := lowered.Program
	if err := passes.Standard.Run(p, u.dump); err != nil {
		return false, err
	}
	if cold.Remaining(p) == nil || cold.Retreat(p) {
		return false, u.finish(p, passes.CPU)
	}
	var probe *ir.Program
	if lowered.Resumable && cold.Divisible(p) {
		probe, err = u.probe(p, passes.Search)
		if _, declined := errors.AsType[*ir.Declined](err); err != nil && !declined {
			return false, err
		}
		resumed = err == nil
	}
	if !resumed {
		if probe, err = u.probe(p, nil); err != nil {
			return false, err
		}
	}
	if resumed {
		cold.Shorten(p)
	}
	cold.Drop(p)
	if err := u.finish(p, passes.CPU); err != nil {
		return false, err
	}
	if resumed {
		cold.ConsultSearch(p, probe)
	} else {
		cold.Consult(p, probe)
	}
	return resumed, u.emit(probe, probe.Region().Name, nil)
}

// probe compiles the copy of a raised region that only makes its checks.
func (u *Unit) probe(p *ir.Program, more passes.Pipeline) (*ir.Program, error) {
	probe := p.Fork()
	probe.Region().Name += "Probe"
	return probe, u.finish(probe, slices.Concat(passes.Probe, more, passes.CPU))
}

func (u *Unit) finish(p *ir.Program, pipeline passes.Pipeline) error {
	return cmp.Or(pipeline.Run(p, u.dump), passes.CheckGuard(p.Region()))
}
