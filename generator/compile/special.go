package compile

import (
	"errors"
	"fmt"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/cold"
	"github.com/futgen/futgen/passes/contract"
	"github.com/futgen/futgen/passes/schedule"
	"github.com/futgen/futgen/passes/stage"
	"github.com/futgen/futgen/targets/golang"
)

// scheduling is the pass whose dump is its schedule trees, and not the IR.
const scheduling = "schedule"

// specialise returns a copy of a nest as a blocked matrix product, or else in a better order, or else nil.
func (u *Unit) specialise(nest *ir.Program) (p *ir.Program, err error) {
	if contract.Possible(nest) {
		p, err = u.attempt(nest, "Product", passes.Contraction)
	}
	if p == nil && err == nil && schedule.Possible(nest) {
		machine := schedule.CPU
		if u.Miniature {
			machine = schedule.Miniature
		}
		p, err = u.attempt(nest, "Scheduled", passes.Scheduling(machine))
	}
	if p == nil && err == nil && stage.Possible(nest) {
		p, err = u.attempt(nest, "Scheduled", passes.Staging)
	}
	return p, err
}

// attempt runs a pipeline on a copy of a nest. It returns nil if that is declined.
func (u *Unit) attempt(nest *ir.Program, kind string, pipeline passes.Pipeline) (*ir.Program, error) {
	p := nest.Fork()
	p.Region().Name += kind
	if u.Dump == scheduling {
		p.ShowSchedule = func(tree string) { fmt.Fprintf(u.DumpTo, "// %s, %s: %s\n", u.entry, p.Region().Pos, tree) }
	}
	err := pipeline.Run(p, u.dump)
	if _, declined := errors.AsType[*ir.Declined](err); declined || err == nil && passes.CheckGuard(p.Region()) != nil {
		return nil, nil
	}
	return p, err
}

// compileSpecial makes the region that serves a prepared loop only when it is large and regular, or returns nil.
func (u *Unit) compileSpecial(lowered lower.Region, name string) (*Region, error) {
	p, err := u.specialise(lowered.Program)
	if p == nil || err != nil || cold.Remaining(p) != nil && !cold.Retreat(p) {
		return nil, err
	}
	lowered.Program = p
	note, kind := specialNote(p)
	region := &Region{Func: kind + name, Outputs: lowered.Outputs, Comment: golang.Comment(fmt.Sprintf("%s: %s.", note.Pos, note.Text))}
	u.names[name], u.notes = true, append(u.notes, note)
	return region, u.emit(p, region.Func, usedInputs(&lowered, region))
}

// specialNote words what has been done to p, and names its kind, if it is a special version. Its other remarks are
// about loops that the source does not have.
func specialNote(p *ir.Program) (note Note, kind string) {
	for _, r := range p.Remarks {
		switch r.Kind {
		case ir.Contracted:
			return Note{Pos: r.Pos, Text: "loop is a blocked matrix product when it is large, with " + r.Text}, "Product"
		case ir.Scheduled:
			return Note{Pos: r.Pos, Text: "loop is " + r.Text}, "Scheduled"
		}
	}
	return Note{}, ""
}
