package compile

import (
	"errors"
	"fmt"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/cold"
	"github.com/futgen/futgen/passes/schedule"
	"github.com/futgen/futgen/targets/cuda"
	"github.com/futgen/futgen/targets/golang"
)

// Offload returns the region that runs a site on a GPU, or nil if there is none. It is tried before any other.
// An error is as for [Unit.Compile].
func (u *Unit) Offload(site Site) (*Region, error) {
	if u.NoCUDA || site.Loop == nil && site.Recoverable {
		return nil, nil
	}
	defer u.attribute(site)()
	region, err := u.offload(u.coldSource(site), site)
	if errors.Is(err, errColdTail) {
		region, err = u.offload(u.sourceFor(site), site)
	}
	if declined, ok := errors.AsType[*ir.Declined](err); ok {
		if site.Loop != nil {
			u.stayOnCPU(u.pkg.Position(site.Loop.Pos()), declined)
		}
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: internal error while compiling entry %s for a GPU, in %w", u.pkg.Position(site.Decl.Pos()), u.entry, err)
	}
	return region, nil
}

func (u *Unit) stayOnCPU(pos ir.Pos, declined *ir.Declined) {
	u.onCPU = append(u.onCPU, Note{Pos: pos, Text: "loop stays on the CPU: " + declined.Reason, Device: true})
}

func (u *Unit) offload(source *lower.Source, site Site) (*Region, error) {
	region, what := &Region{Device: true}, "the loop at"
	var lowered *lower.Region
	if err := passes.Guarded(lowering, func() (err error) {
		if site.Loop != nil {
			lowered, err = site.lowerLoop(source)
			return err
		}
		var start int
		if lowered, start = lower.LongestTail(site.instantiate(source), site.Decl, site.Exact); lowered == nil {
			return ir.Decline("it has no tail")
		}
		region.Start, what = site.Decl.Body.List[start], "the rest of its function, from"
		return nil
	}); err != nil {
		return nil, err
	}
	p := lowered.Program
	if !p.Region().Body.HasLoop() {
		return nil, ir.Decline("it has no loop")
	}
	if len(lowered.Forked) > 0 {
		return nil, errColdTail
	}
	isCold, name := cold.Remaining(p) != nil, u.deviceName(p.Region().Pos)
	_, err := u.prepare(site, lowered, "device", passes.WholeGPU)
	if err == nil {
		p.Capacities, p.Region().Retreats = lowered.Capacities(), cold.Remaining(p) != nil
		err = u.transact(p, name)
	}
	if _, declined := errors.AsType[*ir.Declined](err); declined && isCold && site.Loop == nil {
		return nil, errColdTail
	} else if err != nil {
		return nil, err
	}
	region.Func, region.Outputs = "Device"+name, lowered.Outputs
	region.Comment = golang.Comment(fmt.Sprintf("With the tag cuda, a GPU may run the loop at %s.", p.Region().Pos))
	if site.Loop == nil {
		region.Comment = golang.Comment(fmt.Sprintf("With the tag cuda, a GPU may run the function from %s on.", p.Region().Pos))
	}
	return region, u.emitDevice(p, region.Func, what, usedInputs(lowered, region))
}

// deviceName names a region for a GPU after its line.
func (u *Unit) deviceName(pos ir.Pos) string {
	name := fmt.Sprint(pos.Line)
	for n := 2; u.names["device"+name]; n++ {
		name = fmt.Sprintf("%dv%d", pos.Line, n)
	}
	return name
}

// transact runs the GPU pipeline on a prepared region, and names its kernels.
func (u *Unit) transact(p *ir.Program, name string) error {
	machine := schedule.GPU
	if u.Miniature {
		machine.Row, machine.Side = schedule.Miniature.Row, schedule.Miniature.Side
	}
	p.Region().Name = "device" + name
	if err := passes.GPU(machine, u.dump).Run(p, u.dump); err != nil {
		return err
	}
	if err := passes.CheckGuard(p.Region()); err != nil {
		return err
	}
	u.names[p.Region().Name] = true
	for k, launch := range grid.Launches(p.Region()) {
		launch.Text = fmt.Sprint(p.Region().Name, "Kernel", k+1)
		for s := range launch.All() {
			if how := cuda.Describe(s); how != "" {
				u.notes = append(u.notes, Note{Pos: s.Pos, Text: "loop can run on a GPU, as " + how, Device: true})
			}
		}
	}
	return nil
}

func (u *Unit) emitDevice(p *ir.Program, name, what string, inputs []golang.Input) error {
	u.noteInexact(p)
	return passes.Guarded("emit", func() error {
		u.code.device = append(u.code.device, golang.Region(p.Region(), name, "on a GPU "+what, inputs))
		u.code.noDevice = append(u.code.noDevice, golang.Absent(p.Region(), name, inputs))
		u.code.kernels.Add(p)
		return nil
	})
}

// versions returns the function that makes the versions of a tail's nest that are tried first: one for a GPU, unless
// the whole tail has one, and a special one for the CPU.
func (u *Unit) versions(site Site) func(*ir.Program) ([]*ir.Program, error) {
	return func(nest *ir.Program) (all []*ir.Program, err error) {
		if pos := nest.Region().Pos; !u.NoCUDA && !site.Offloaded && !nest.Covered {
			p := nest.Fork()
			err := u.transact(p, u.deviceName(pos))
			if declined, ok := errors.AsType[*ir.Declined](err); ok {
				u.stayOnCPU(pos, declined)
			} else if err != nil {
				return nil, err
			} else {
				all = append(all, p)
			}
		}
		special, err := u.specialise(nest)
		if special != nil {
			all = append(all, special)
		}
		return all, err
	}
}
