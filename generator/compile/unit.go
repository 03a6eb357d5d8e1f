package compile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/targets/golang"
)

// A Unit compiles the regions of one entry. Units of different entries may run concurrently.
type Unit struct {
	Options
	pkg   *load.Package
	entry string
	names map[string]bool // of the regions so far
	code  code
	notes []Note
}

// NewUnit returns an empty unit for the named entry.
func NewUnit(pkg *load.Package, entry string, opts Options) *Unit {
	return &Unit{Options: opts, pkg: pkg, entry: entry, names: map[string]bool{}}
}

// Notes says what became of each loop that the unit saw, inlined ones included.
func (u *Unit) Notes() []Note { return u.notes }

// Compile returns the region for a loop, or nil if the loop stays Go.
// An error is a crash of the compiler, and names the pass and the entry.
func (u *Unit) Compile(site Site) (*Region, error) {
	pos := u.pkg.Position(site.Loop.Pos())
	region, err := u.compile(site, pos)
	if declined, ok := errors.AsType[*ir.Declined](err); ok {
		u.notes = append(u.notes, Note{Pos: pos, Text: "loop stays Go: " + declined.Reason})
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: internal error while compiling entry %s, in %w", pos, u.entry, err)
	}
	return region, nil
}

func (u *Unit) compile(site Site, pos ir.Pos) (*Region, error) {
	var lowered *lower.Region
	if err := passes.Guarded(lowering, func() (err error) {
		source := &lower.Source{Info: u.pkg.Info, Sizes: u.pkg.Sizes, Declarations: u.pkg}
		lowered, err = lower.Loop(source, lower.Site{Decl: site.Decl, Loop: site.Loop, Label: site.Label, Exact: site.Exact})
		return err
	}); err != nil {
		return nil, err
	}
	name, p := u.nameFor(pos), lowered.Program
	p.Region().Name, p.Library = "loop"+name, library
	u.dump(lowering, p)
	if err := slices.Concat(passes.Basic, passes.Standard).Run(p, u.dump); err != nil {
		return nil, err
	}
	if err := checkFaults(p.Region(), site.Recoverable); err != nil {
		return nil, err
	}
	if err := passes.CPU.Run(p, u.dump); err != nil {
		return nil, err
	}
	if err := checkGuard(p.Region()); err != nil {
		return nil, err
	}
	sequential := p.Clone()
	if err := errors.Join(passes.Sequential.Run(sequential, u.dump), passes.Multicore.Run(p, u.dump)); err != nil {
		return nil, err
	}

	region := &Region{Func: "Loop" + name, Outputs: lowered.Outputs}
	inputs := usedInputs(lowered, region)
	if err := passes.Guarded("emit", func() error { return u.code.add(p, sequential, region.Func, inputs) }); err != nil {
		return nil, err
	}
	u.names[name] = true
	notes := explain(p.Remarks)
	u.notes = append(u.notes, notes...)
	region.Comment = golang.Comment(fmt.Sprintf("%s: %s.", pos, notes[slices.IndexFunc(notes, func(n Note) bool { return n.Pos == pos })].Text))
	return region, nil
}

// nameFor names a region after its line.
func (u *Unit) nameFor(pos ir.Pos) string {
	name := fmt.Sprint(pos.Line)
	for n := 2; u.names[name]; n++ {
		name = fmt.Sprintf("%dv%d", pos.Line, n)
	}
	return name
}

func (u *Unit) dump(pass string, p *ir.Program) {
	if pass == u.Dump {
		fmt.Fprintf(u.DumpTo, "// %s, the loop at %s, after %s\n%s\n", u.entry, p.Region().Pos, pass, irtext.Print(p))
	}
}

// checkFaults declines a region in which a check can fail, where the order of iterations would then show.
func checkFaults(region *ir.Func, recoverable bool) error {
	for s := range region.Body.All() {
		switch {
		case s.Op != ir.Check:
		case recoverable:
			return ir.Decline("%s is possible at %s, and what was written before it could be seen after a recover", s.Text, s.Pos)
		case region.Body.Contains(ir.While):
			return ir.Decline("%s is possible at %s, and a later iteration, which the source would not reach, might never end", s.Text, s.Pos)
		}
	}
	return nil
}

// checkGuard declines a region whose guard cannot pass.
func checkGuard(region *ir.Func) error {
	for _, s := range region.Body.Stmts {
		if s.Op == ir.Assume && s.Args[0] == ir.False {
			return ir.Decline("its guard would always fail, since it needs: %s", s.Text)
		}
	}
	return nil
}

// usedInputs gives region the operands that the optimised code still needs, and returns their parameters.
func usedInputs(lowered *lower.Region, region *Region) (inputs []golang.Input) {
	body := lowered.Program.Region().Body
	used := map[*ir.Value]bool{}
	for use := range body.Uses() {
		used[*use] = true
	}
	for _, in := range lowered.Inputs {
		if slices.ContainsFunc(in.Params, func(k int) bool { return used[body.Params[k]] }) {
			region.Inputs = append(region.Inputs, in.Operand)
			inputs = append(inputs, golang.Input{Name: body.Params[in.Params[0]].Name, Params: in.Params})
		}
	}
	return inputs
}
