package split

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// Everywhere is the pass for a region of several nests, whose outer loops may be sequential. It splits each Screma
// that lies within no other. None may be a histogram.
func Everywhere(p *ir.Program) error {
	sp := &splitter{p: p, work: map[*ir.Stmt]*ir.Value{}}
	var outermost []*ir.Stmt
	guard.Each(p.Region(), func(g *guard.Guard) {
		for s, path := range g.Walk() {
			if s.Op == ir.Screma && !slices.ContainsFunc(outermost, path.Holds) {
				inner, _ := sharedInside(s)
				sp.weigh(g, append(inner, s))
				outermost = append(outermost, s)
			}
		}
	})
	delayOverlapTests(p.Region())
	ir.RemoveWindows(p.Region())
	region := &ir.Stmt{Blocks: []*ir.Block{p.Region().Body}}
	for _, outer := range outermost {
		inner, onlyThose := sharedInside(outer)
		sp.splitInner(outer, inner)
		sp.split(outer, region.BlockOf(outer), nil, onlyThose, false)
	}
	return nil
}
