package compile

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/cold"
)

// errColdTail declines a tail from whose cold paths there is no way back. A shorter one may have none.
var errColdTail = ir.Decline("it may fail after it has written")

// optimiseLoop is optimise for a loop's own region, which must be able to give way to the source on a cold path.
func (u *Unit) optimiseLoop(p *ir.Program) error {
	if err := passes.Standard.Run(p, u.dump); err != nil {
		return err
	}
	if cold.Remaining(p) == nil || cold.Retreat(p) {
		return cmp.Or(passes.CPU.Run(p, u.dump), checkGuard(p.Region()))
	}
	probe := p.Fork()
	probe.Region().Name += "Probe"
	if err := cmp.Or(slices.Concat(passes.Probe, passes.CPU).Run(probe, u.dump), checkGuard(probe.Region())); err != nil {
		return err
	}
	cold.Drop(p)
	if err := cmp.Or(passes.CPU.Run(p, u.dump), checkGuard(p.Region())); err != nil {
		return err
	}
	cold.Consult(p, probe)
	return u.emit(probe, probe.Region().Name, nil)
}
