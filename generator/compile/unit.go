package compile

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"slices"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/cold"
	"github.com/futgen/futgen/passes/nests"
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
	onCPU []Note // why loops have no version for a GPU

	surveys  lower.Surveys
	coverage lower.Coverage
	budgets  map[string]*budget // by instance

	inexact bool
	// inTails says why loops gained nothing in a tail that was given up. Only a tail can lower one that returns.
	inTails map[ir.Pos]string
}

// NewUnit returns an empty unit for the named entry.
func NewUnit(pkg *load.Package, entry string, opts Options) *Unit {
	return &Unit{
		Options: opts, pkg: pkg, entry: entry, names: map[string]bool{}, inTails: map[ir.Pos]string{},
		surveys: lower.Surveys{}, coverage: lower.Coverage{}, budgets: map[string]*budget{},
	}
}

// IsCold reports whether every region has left s to the source, as part of a cold path.
func (u *Unit) IsCold(s ast.Stmt) bool { return u.coverage.IsCold(s) }

// Notes says what became of each loop that the unit saw, inlined ones included.
// That a loop stays on the CPU is worth saying only if it is parallel there.
func (u *Unit) Notes() []Note {
	notes, parallel := slices.Clone(u.notes), map[ir.Pos]bool{}
	for _, note := range notes {
		parallel[note.Pos] = parallel[note.Pos] || note.Parallel
	}
	for _, refusal := range u.onCPU {
		if parallel[refusal.Pos] {
			notes = append(notes, refusal)
		}
	}
	return u.code.annotate(notes)
}

// Compile returns the region for a site, or nil if the site stays Go.
// An error is a crash of the compiler, and names the pass and the entry.
func (u *Unit) Compile(site Site) (*Region, error) {
	defer u.attribute(site)()
	compile, pos := u.compileTail, u.pkg.Position(site.Decl.Pos())
	if site.Loop != nil {
		compile, pos = u.compileLoop, u.pkg.Position(site.Loop.Pos())
	}
	region, err := compile(site)
	if declined, ok := errors.AsType[*ir.Declined](err); ok {
		if site.Loop != nil {
			u.notes = append(u.notes, Note{Pos: pos, Text: "loop stays Go: " + declined.Reason})
		}
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: internal error while compiling entry %s, in %w", pos, u.entry, err)
	}
	return region, nil
}

// attribute gives the instance of a site to the notes that are made until the returned function is called.
func (u *Unit) attribute(site Site) (done func()) {
	notes, onCPU := len(u.notes), len(u.onCPU)
	return func() {
		for _, made := range [][]Note{u.notes[notes:], u.onCPU[onCPU:]} {
			for k := range made {
				made[k].Instance = site.Instance
			}
		}
	}
}

func (u *Unit) source() *lower.Source {
	return &lower.Source{Info: u.pkg.Info, Sizes: u.pkg.Sizes, Declarations: u.pkg, Importer: u.pkg, Surveys: u.surveys, Coverage: u.coverage}
}

// sourceFor is for a region, which stays Go if it exceeds a budget.
func (u *Unit) sourceFor(site Site) *lower.Source {
	source := u.source()
	source.Budget = &u.budgetFor(site).steps
	return source
}

// coldSource is for a region that the source text can take over from.
func (u *Unit) coldSource(site Site) *lower.Source {
	source := u.sourceFor(site)
	source.ColdPaths = true
	return source
}

func (u *Unit) compileLoop(site Site) (*Region, error) {
	var lowered *lower.Region
	if err := passes.Guarded(lowering, func() (err error) {
		lowered, err = site.lowerLoop(u.coldSource(site))
		if why := u.inTails[u.pkg.Position(site.Loop.Pos())]; why != "" && err != nil && returns(site.Loop) {
			return ir.Decline("%s", why)
		}
		return err
	}); err != nil {
		return nil, err
	}
	p := lowered.Program
	p.Recoverable = site.Recoverable
	name, err := u.prepare(site, lowered, "loop", passes.Whole)
	if err != nil {
		return nil, err
	}
	special, err := u.compileSpecial(*lowered, name)
	if err != nil {
		return nil, err
	}
	region, err := u.compileNest(lowered, name)
	if special == nil {
		return region, err
	}
	if declined, ok := errors.AsType[*ir.Declined](err); ok {
		u.notes, err = append(u.notes, Note{Pos: p.Region().Pos, Text: "loop otherwise stays Go: " + declined.Reason}), nil
	}
	special.Otherwise, special.Partial = region, region == nil
	return special, err
}

// compileNest makes the region that serves a prepared loop at any size.
func (u *Unit) compileNest(lowered *lower.Region, name string) (*Region, error) {
	p := lowered.Program
	resumed, err := u.optimiseLoop(lowered)
	if err != nil {
		return nil, err
	}
	region := &Region{Func: "Loop" + name, Outputs: lowered.Outputs, Resumed: resumed}
	if err := u.emit(p, region.Func, usedInputs(lowered, region)); err != nil {
		return nil, err
	}
	u.names[name] = true
	notes := explain(p.Remarks)
	u.notes = append(u.notes, notes...)
	own := notes[slices.IndexFunc(notes, func(n Note) bool { return n.Pos == p.Region().Pos })]
	region.Comment = golang.Comment(fmt.Sprintf("%s: %s.", own.Pos, own.Text) + inlinedNote(lowered))
	return region, nil
}

func (u *Unit) compileTail(site Site) (*Region, error) {
	if site.Recoverable {
		return nil, ir.Decline("its variables could be seen after a recover")
	}
	notes := len(u.notes)
	region, err := u.compileTailOf(u.coldSource(site), site)
	if errors.Is(err, errColdTail) {
		u.notes = u.notes[:notes]
		return u.compileTailOf(u.sourceFor(site), site)
	}
	return region, err
}

func (u *Unit) compileTailOf(source *lower.Source, site Site) (*Region, error) {
	var lowered *lower.Region
	var start int
	if err := passes.Guarded(lowering, func() error {
		var refusals []ir.Remark
		lowered, start, refusals = lowerTail(site.instantiate(source), site)
		for _, r := range refusals {
			u.notes = append(u.notes, Note{Pos: r.Pos, Text: "combinators up to here run as plain Go: " + r.Text})
		}
		if lowered == nil {
			return ir.Decline("no tail of it would gain")
		}
		return nil
	}); err != nil {
		return nil, err
	}
	p := lowered.Program
	site.Offloaded = site.Offloaded || site.DeviceTail != nil && site.DeviceTail.Start.Pos() <= site.Decl.Body.List[start].Pos()
	name, err := u.prepare(site, lowered, "from", passes.Whole)
	if declined, ok := errors.AsType[*ir.Declined](err); ok && declined.Budget {
		u.notes = append(u.notes, Note{Pos: u.pkg.Position(site.Decl.Pos()), Text: site.Decl.Name.Name + " is not compiled as a whole: " + err.Error()})
	}
	if err != nil {
		return nil, err
	}
	if passes.CheckGuard(p.Region()) != nil || cold.Remaining(p) != nil && !cold.Retreat(p) {
		return nil, errColdTail
	}
	inner, err := u.extractNests(p, site, regionShape.check)
	if err != nil {
		return nil, err
	}
	fused := slices.ContainsFunc(p.Remarks, func(r ir.Remark) bool { return r.Kind == ir.Fused })
	if !fused && (len(inner) == 0 || appendsAlone(p.Region().Body)) {
		for _, note := range explain(p.Remarks) {
			if !u.isLoop(site.Decl, note.Pos) { // a loop is offered again, and explained then
				u.notes = append(u.notes, note)
			}
		}
		for _, r := range p.Remarks {
			if r.Kind == ir.NotParallel {
				u.inTails[r.Pos] = r.Text
			}
		}
		return nil, ir.Decline("nothing in it gains")
	}
	if !sharesForked(lowered, inner) {
		return nil, errColdTail
	}
	if err := cmp.Or(passes.Host.Run(p, u.dump), passes.CheckGuard(p.Region())); err != nil {
		return nil, err
	}

	u.noteInexact(p)
	region := &Region{Func: "From" + name, Start: site.Decl.Body.List[start]}
	u.code.common = append(u.code.common, golang.Region(p.Region(), region.Func, "its function to the end, from", usedInputs(lowered, region)))
	if err := u.emitNests(p, inner, func(nest *ir.Program) { p.Remarks = append(p.Remarks, nest.Remarks...) }); err != nil {
		return nil, err
	}
	u.names[name] = true
	u.notes = append(u.notes, explain(p.Remarks)...)
	region.Comment = golang.Comment(fmt.Sprintf("From %s on, the function is compiled as a whole.", p.Region().Pos) + inlinedNote(lowered))
	return region, nil
}

func (u *Unit) extractNests(p *ir.Program, site Site, admit func(nest *ir.Func) error) (inner []*ir.Program, err error) {
	err = passes.Guarded("nests", func() (err error) {
		inner, err = nests.Extract(p, admit, u.versions(site), u.optimise)
		return err
	})
	return inner, err
}

// emitNests adds the code of a tail's nests. It notes the special ones, and leaves the others to explain.
func (u *Unit) emitNests(tail *ir.Program, inner []*ir.Program, explain func(*ir.Program)) error {
	for _, nest := range inner {
		if nest.Stage == ir.GPU {
			if err := u.emitDevice(nest, nest.Region().Name, "the loop at", nil); err != nil {
				return err
			}
			continue
		}
		if err := u.emit(nest, nest.Region().Name, nil); err != nil {
			return err
		}
		u.code.recordGuard(nest, tail.Region())
		if note, kind := specialNote(nest); kind == "" {
			explain(nest)
		} else if !slices.Contains(u.notes, note) {
			u.notes = append(u.notes, note)
		}
	}
	return nil
}

func returns(loop ast.Stmt) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(loop)), func(n ast.Node) bool { _, ok := n.(*ast.ReturnStmt); return ok })
}

// isLoop reports whether a loop of decl starts at pos.
func (u *Unit) isLoop(decl *ast.FuncDecl, pos ir.Pos) bool {
	for node := range ast.Preorder(decl) {
		if load.IsLoop(node) && u.pkg.Position(node.Pos()) == pos {
			return true
		}
	}
	return false
}

// prepare names a lowered region, and runs the passes that come before any guard.
func (u *Unit) prepare(site Site, lowered *lower.Region, prefix string, whole passes.Pipeline) (name string, err error) {
	p := lowered.Program
	name = u.nameFor(p.Region().Pos)
	p.Region().Name, p.Library = prefix+name, library
	u.dump(lowering, p)
	if err := u.budgetFor(site).charge(p.Region()); err != nil {
		return "", err
	}
	if err = passes.Basic.Run(p, u.dump); err == nil {
		err = regionShape.check(p.Region())
	}
	if err == nil && lowered.Allocates {
		err = whole.Run(p, u.dump)
	}
	return name, err
}

// optimise takes a nest as far as the two CPU pipelines agree.
func (u *Unit) optimise(p *ir.Program) error {
	if err := slices.Concat(passes.Standard, passes.CPU).Run(p, u.dump); err != nil {
		return err
	}
	return passes.CheckGuard(p.Region())
}

// emit finishes a nest with both CPU pipelines, and adds its code.
func (u *Unit) emit(p *ir.Program, name string, inputs []golang.Input) error {
	u.noteInexact(p)
	sequential := p.Clone()
	if err := errors.Join(passes.Sequential.Run(sequential, u.dump), passes.Multicore.Run(p, u.dump)); err != nil {
		return err
	}
	return passes.Guarded("emit", func() error { return u.code.add(p, sequential, name, inputs) })
}

// nameFor names a region after its line.
func (u *Unit) nameFor(pos ir.Pos) string {
	name := fmt.Sprint(pos.Line)
	for n := 2; u.names[name]; n++ {
		name = fmt.Sprintf("%dv%d", pos.Line, n)
	}
	return name
}

// dump is called after lowering, and after every pass.
func (u *Unit) dump(pass string, p *ir.Program) {
	if u.Reached != nil {
		u.Reached(p.Region().Pos)
	}
	if pass == u.Dump && pass != scheduling {
		fmt.Fprintf(u.DumpTo, "// %s, %s, after %s\n%s\n", u.entry, p.Region().Pos, pass, irtext.Print(p))
	}
}

// usedInputs gives region the operands that the optimised code still needs, and returns their parameters.
func usedInputs(lowered *lower.Region, region *Region) []golang.Input {
	inputs := []golang.Input{}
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
