// Package deadfuncs drops the functions that the region does not reach, such as those that have been inlined.
package deadfuncs

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// Run drops the dead functions of p, and keeps the order of the rest.
func Run(p *ir.Program) error {
	reached := map[*ir.Func]bool{}
	reach(p.Region(), reached)
	p.Funcs = slices.DeleteFunc(p.Funcs, func(f *ir.Func) bool { return !reached[f] })
	return nil
}

func reach(f *ir.Func, reached map[*ir.Func]bool) {
	reached[f] = true
	for s := range f.Body.All() {
		if s.Op == ir.Call && !reached[s.Callee] {
			reach(s.Callee, reached)
		}
	}
}
