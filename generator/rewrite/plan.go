package rewrite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// A Plan says which loops of an entry become regions, and so which functions are copied.
type Plan struct {
	pkg      *load.Package
	entry    *load.Entry
	compiler Compiler
	reach    *reach
	copies   []*function                  // the entry first
	forwards bool                         // the entry cannot be copied, and only calls its source
	versions map[*ast.FuncDecl][]*version // of the functions that hold regions
	checked  bool                         // the copy of the entry starts with a check
	// redirected holds the names of functions that refer to the copy, if there is one.
	// Those in the fallback of a region, or under a sequential directive, refer to the original.
	redirected map[*ast.Ident]bool

	// OnDevice asks for the function of that name too, if the entry is over flat slices.
	OnDevice bool
	// Derivatives are written beside the entry. The caller of Plan adds them.
	Derivatives []*compile.Derivative

	// Notes say what became of each loop that the entry reaches.
	Notes []compile.Note
	// Unmet reports the loops that are marked //futgen:parallel and are not.
	Unmet load.Diagnostics
}

// A version is the regions of one instance of a function. A function that is not generic has only one.
type version struct {
	instance
	loops            map[ast.Stmt]*compile.Region // a loop's region for a GPU leads to its others
	tail, deviceTail *compile.Region
}

// A planner offers the loops of one entry to the compiler.
type planner struct {
	*Plan
	rewriter  *Rewriter
	calls     map[*function][]*function // the redirected calls of each function visited
	reasons   map[ast.Stmt]string       // why a loop was not offered
	dropped   map[ir.Pos]bool           // loops whose region was compiled and cannot be called
	offloaded bool                      // a region for a GPU covers what is being visited
	err       error
}

// Plan offers c the loops of entry and of the helpers it reaches, outermost first. Its only errors are those of c.
func (r *Rewriter) Plan(entry *load.Entry, c Compiler) (*Plan, error) {
	p := &planner{
		Plan:     &Plan{pkg: r.pkg, entry: entry, compiler: c, reach: newReach(r.pkg, entry), versions: map[*ast.FuncDecl][]*version{}, redirected: map[*ast.Ident]bool{}},
		rewriter: r,
		calls:    map[*function][]*function{}, reasons: map[ast.Stmt]string{}, dropped: map[ir.Pos]bool{},
	}
	root := p.reach.functions[0]
	if why := r.obstacle(entry, root.decl); why != "" {
		p.forwards = true
		why = root.obj.Name() + " calls its source, because " + why
		p.Notes = append(p.Notes, compile.Note{Pos: r.pkg.Position(root.decl.Pos()), Text: why})
		p.passOver(root, why)
	} else {
		p.visit(root)
	}
	if p.err != nil {
		return nil, p.err
	}
	for _, fn := range p.reach.functions {
		if fn == root || !p.forwards && p.mustCopy(fn) {
			p.copies = append(p.copies, fn)
		}
	}
	p.explain()
	return p.Plan, nil
}

// visit offers the loops of each instance of fn.
func (p *planner) visit(fn *function) {
	p.calls[fn] = nil
	for _, in := range fn.instances {
		v := &version{instance: in, loops: map[ast.Stmt]*compile.Region{}}
		fn.current = v
		if p.visitInstance(fn); len(v.loops) > 0 || v.tail != nil || v.deviceTail != nil {
			p.versions[fn.decl] = append(p.versions[fn.decl], v)
		}
	}
	if fn.moreInstances {
		text := fmt.Sprintf("%s is compiled for %d lists of type arguments; the others run its source", fn.obj.Name(), maxInstances)
		p.Notes = append(p.Notes, compile.Note{Pos: p.pkg.Position(fn.decl.Pos()), Text: text})
	}
}

// visitInstance offers the loops of the current instance of fn, and of the helpers it calls outside its regions.
func (p *planner) visitInstance(fn *function) {
	offloaded := p.offloaded
	defer func() { p.offloaded = offloaded }()
	p.offerTails(fn)
	ast.PreorderStack(fn.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if covers(fn.current.tail, n) {
			return false
		}
		p.offloaded = offloaded || fn.current.isOffloaded(n, stack)
		if load.IsLoop(n) {
			return p.err == nil && !p.offer(fn, n.(ast.Stmt), stack)
		}
		if helper := p.reach.named(n); helper != nil && p.enter(fn, helper, stack) {
			p.redirected[n.(*ast.Ident)] = true
			p.calls[fn] = append(p.calls[fn], helper)
		}
		return true
	})
}

// covers reports whether there is a tail, and n lies in it.
func covers(tail *compile.Region, n ast.Node) bool { return tail != nil && n.Pos() >= tail.Start.Pos() }

// isOffloaded reports whether n lies in one of the regions for a GPU.
func (v *version) isOffloaded(n ast.Node, stack []ast.Node) bool {
	return covers(v.deviceTail, n) || slices.ContainsFunc(stack, func(outer ast.Node) bool {
		loop, _ := outer.(ast.Stmt)
		return v.loops[loop] != nil && v.loops[loop].Device
	})
}

// site returns a site in the current instance of fn.
func (fn *function) site(at context) compile.Site {
	return compile.Site{
		Decl: fn.decl, Exact: at.exact, Recoverable: at.recoverable,
		TypeArgs: fn.current.typeArgs(fn.obj), Instance: fn.current.describe(fn.obj),
	}
}

// offload asks the compiler for a region for a GPU, unless one covers the site already.
func (p *planner) offload(fn *function, site compile.Site) (region *compile.Region) {
	if p.offloaded || p.err != nil {
		return nil
	}
	if region, p.err = p.compiler.Offload(site); region == nil || p.rewriter.tryCall(p.entry, fn, cmp.Or(region.Start, site.Loop), region) != "" {
		return nil
	}
	return region
}

// enter visits a helper that caller names, and reports whether that name could refer to a copy.
func (p *planner) enter(caller, helper *function, stack []ast.Node) bool {
	hasLoop := func(fn *function) bool { return len(fn.loops) > 0 || fn.combines }
	if !leadsTo(helper, func(fn *function) []*function { return fn.callees }, hasLoop) {
		return false
	}
	name := helper.obj.Name()
	switch {
	case p.reach.callsSequentially(caller, stack):
		p.passOver(helper, name+" is called under //futgen:sequential")
	case p.needsWrapper(caller, helper, stack):
		p.passOver(helper, name+" is a generic method that is used as a value")
	case callsRecover(p.pkg.Info, helper.decl):
		p.passOver(helper, name+" calls recover")
	case p.rewriter.obstacle(p.entry, helper.decl) != "":
		p.passOver(helper, name+" is called in its own package, because "+p.rewriter.obstacle(p.entry, helper.decl))
	default:
		if _, visited := p.calls[helper]; !visited {
			p.visit(helper)
		}
		return true
	}
	return false
}

// passOver records why the loops of fn and of all it calls stay Go, unless they are reached another way.
func (p *planner) passOver(fn *function, why string) {
	leadsTo(fn, func(fn *function) []*function { return fn.callees }, func(fn *function) bool {
		for _, loop := range fn.loops {
			if p.reasons[loop] == "" {
				p.reasons[loop] = why
			}
		}
		return false
	})
}

// offerTails asks the compiler for regions that run to the end of fn.
func (p *planner) offerTails(fn *function) {
	at := p.reach.contextAt(fn, []ast.Node{fn.decl.Body})
	if p.err != nil || at.sequential {
		return
	}
	site := fn.site(at)
	if fn.current.deviceTail = p.offload(fn, site); p.err != nil {
		return
	}
	site.Offloaded, site.DeviceTail = p.offloaded, fn.current.deviceTail
	var region *compile.Region
	if region, p.err = p.compiler.Compile(site); region != nil && p.err == nil && p.rewriter.tryCall(p.entry, fn, region.Start, region) == "" {
		fn.current.tail = region
	}
}

// offer asks the compiler for a region, and reports whether that covers the loops inside it.
func (p *planner) offer(fn *function, loop ast.Stmt, stack []ast.Node) bool {
	at := p.reach.contextAt(fn, append(slices.Clip(stack), loop))
	site := fn.site(at)
	site.Loop, site.Hoisted = loop, isHoisted(p.pkg, loop)
	if labelled, ok := stack[len(stack)-1].(*ast.LabeledStmt); ok {
		site.Label, _ = p.pkg.Info.Defs[labelled.Label].(*types.Label) // nil for a blank label
	}
	switch {
	case at.sequential:
		p.reasons[loop] = "it is under //futgen:sequential"
	case site.Label != nil && p.isGotoTarget(fn, site.Label):
		p.reasons[loop] = "a goto jumps to its label " + site.Label.Name()
	case p.isTerminating(loop, site.Label) && hasResults(fn, stack):
		p.reasons[loop] = "it has neither a condition nor a break"
	default:
		delete(p.reasons, loop)
		region := p.compileLoop(fn, site)
		if region != nil {
			fn.current.loops[loop] = region
		}
		if !p.dropped[p.pkg.Position(loop.Pos())] {
			if device := p.offload(fn, site); device != nil {
				fn.current.loops[loop], device.Otherwise = device, region
			}
		}
		return region != nil && !region.Partial
	}
	return false
}

// compileLoop asks the compiler for the regions of a loop that run on the CPU.
func (p *planner) compileLoop(fn *function, site compile.Site) (region *compile.Region) {
	if region, p.err = p.compiler.Compile(site); p.err != nil {
		return nil
	}
	for tried := region; tried != nil; tried = tried.Otherwise {
		if why := p.rewriter.tryCall(p.entry, fn, site.Loop, tried); why != "" {
			p.reasons[site.Loop], p.dropped[p.pkg.Position(site.Loop.Pos())] = why, true
			return nil
		}
	}
	return region
}

func (p *planner) isGotoTarget(fn *function, label *types.Label) bool {
	for n := range ast.Preorder(fn.decl.Body) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO && p.pkg.Info.Uses[jump.Label] == label {
			return true
		}
	}
	return false
}

// isTerminating reports whether control cannot reach the statement after loop.
// A function may then end without a return, which it could not after the call of a kernel.
func (p *planner) isTerminating(loop ast.Stmt, label *types.Label) bool {
	s, ok := loop.(*ast.ForStmt)
	if !ok || s.Cond != nil {
		return false
	}
	breaks := false
	ast.PreorderStack(s.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.BREAK {
			if jump.Label != nil {
				breaks = breaks || p.pkg.Info.Uses[jump.Label] == label
			} else {
				breaks = breaks || !slices.ContainsFunc(stack, catchesBreak)
			}
		}
		return true
	})
	return !breaks
}

func catchesBreak(n ast.Node) bool {
	return load.IsLoop(n) || is[*ast.CaseClause](n) || is[*ast.CommClause](n)
}

// hasResults reports whether the innermost function around the end of stack returns anything.
func hasResults(fn *function, stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		if literal, ok := n.(*ast.FuncLit); ok {
			return literal.Type.Results.NumFields() > 0
		}
	}
	return fn.decl.Type.Results.NumFields() > 0
}

// mustCopy reports whether a helper holds a region, or has no original that the entry could call.
func (p *planner) mustCopy(helper *function) bool {
	if p.entry.Isolated != "" {
		return p.rewriter.obstacle(p.entry, helper.decl) == ""
	}
	_, visited := p.calls[helper]
	return visited && leadsTo(helper, func(fn *function) []*function { return p.calls[fn] }, p.hasRegion)
}

func (p *Plan) hasRegion(fn *function) bool { return p.versions[fn.decl] != nil }
