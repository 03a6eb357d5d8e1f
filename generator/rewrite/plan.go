package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// A Plan says which loops of an entry become regions, and so which functions are copied.
type Plan struct {
	pkg      *load.Package
	entry    *load.Entry
	reach    *reach
	copies   []*function // the entry first
	forwards bool        // the entry cannot be copied, and only calls its source
	regions  map[ast.Stmt]*compile.Region
	tails    map[*ast.FuncDecl]*compile.Region
	// deviceTails holds the tails for a GPU. A loop's region for one is the first of those in regions.
	deviceTails map[*ast.FuncDecl]*compile.Region
	// versions holds the regions of generic functions, which are in none of the maps above.
	versions map[*ast.FuncDecl][]version
	checked  bool // the copy of the entry starts with a check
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

// A planner offers the loops of one entry to the compiler.
type planner struct {
	*Plan
	rewriter   *Rewriter
	compiler   Compiler
	calls      map[*function][]*function // the redirected calls of each function visited
	reasons    map[ast.Stmt]string       // why a loop was not offered
	dropped    map[ir.Pos]bool           // loops whose region was compiled and cannot be called
	instanceOf map[int]string            // by the index of a note of the compiler
	offloaded  bool                      // a region for a GPU covers what is being visited
	err        error
}

// Plan offers c the loops of entry and of the helpers it reaches, outermost first. Its only errors are those of c.
func (r *Rewriter) Plan(entry *load.Entry, c Compiler) (*Plan, error) {
	p := &planner{
		Plan:     &Plan{pkg: r.pkg, entry: entry, regions: map[ast.Stmt]*compile.Region{}, tails: map[*ast.FuncDecl]*compile.Region{}, redirected: map[*ast.Ident]bool{}},
		rewriter: r, compiler: c, instanceOf: map[int]string{},
		calls: map[*function][]*function{}, reasons: map[ast.Stmt]string{}, dropped: map[ir.Pos]bool{},
	}
	p.deviceTails = map[*ast.FuncDecl]*compile.Region{}
	p.reach, p.versions = newReach(r.pkg, entry), map[*ast.FuncDecl][]version{}
	root := p.reach.functions[0]
	if why := r.obstacle(entry, root.decl); why != "" {
		p.forwards = true
		why = root.obj.Name() + " calls its source, because " + why
		p.Notes = append(p.Notes, compile.Note{Pos: r.pkg.Position(root.decl.Pos()), Text: why})
		p.decline(root, why)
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

// visitInstance offers the loops of the current instance of fn, and of the helpers it calls outside its regions.
func (p *planner) visitInstance(fn *function) {
	offloaded := p.offloaded
	defer func() { p.offloaded = offloaded }()
	tail := p.offerTail(fn)
	ast.PreorderStack(fn.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if tail != nil && n.Pos() >= tail.Start.Pos() {
			return false
		}
		p.offloaded = offloaded || p.isOffloaded(fn, n, stack)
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

// isOffloaded reports whether a node of fn lies in one of its regions for a GPU.
func (p *planner) isOffloaded(fn *function, n ast.Node, stack []ast.Node) bool {
	tail := p.deviceTails[fn.decl]
	return tail != nil && n.Pos() >= tail.Start.Pos() || slices.ContainsFunc(stack, func(outer ast.Node) bool {
		loop, _ := outer.(ast.Stmt)
		return p.regions[loop] != nil && p.regions[loop].Device
	})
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
		p.decline(helper, name+" is called under //futgen:sequential")
	case p.needsWrapper(caller, helper, stack):
		p.decline(helper, name+" is a generic method that is used as a value")
	case callsRecover(p.pkg.Info, helper.decl):
		p.decline(helper, name+" calls recover")
	case p.rewriter.obstacle(p.entry, helper.decl) != "":
		p.decline(helper, name+" is called in its own package, because "+p.rewriter.obstacle(p.entry, helper.decl))
	default:
		if _, visited := p.calls[helper]; !visited {
			p.visit(helper)
		}
		return true
	}
	return false
}

// decline records why the loops of fn and of all it calls stay Go, unless they are reached another way.
func (p *planner) decline(fn *function, why string) {
	leadsTo(fn, func(fn *function) []*function { return fn.callees }, func(fn *function) bool {
		for _, loop := range fn.loops {
			if p.reasons[loop] == "" {
				p.reasons[loop] = why
			}
		}
		return false
	})
}

// offerTail asks the compiler for a region that runs to the end of fn.
func (p *planner) offerTail(fn *function) *compile.Region {
	at := p.reach.contextAt(fn, []ast.Node{fn.decl.Body})
	if p.err != nil || at.sequential {
		return nil
	}
	site := compile.Site{Decl: fn.decl, Exact: at.exact, Recoverable: at.recoverable, TypeArgs: fn.current.typeArgs(fn.obj)}
	if p.deviceTails[fn.decl] = p.offload(fn, site); p.err != nil {
		return nil
	}
	site.Offloaded = p.offloaded || p.deviceTails[fn.decl] != nil
	var region *compile.Region
	region, p.err = p.compiler.Compile(site)
	if region == nil || p.err != nil || p.rewriter.tryCall(p.entry, fn, region.Start, region) != "" {
		return nil
	}
	p.tails[fn.decl] = region
	return region
}

// offer asks the compiler for a region, and reports whether that covers the loops inside it.
func (p *planner) offer(fn *function, loop ast.Stmt, stack []ast.Node) bool {
	at := p.reach.contextAt(fn, append(slices.Clip(stack), loop))
	site := compile.Site{Decl: fn.decl, Loop: loop, Exact: at.exact, Recoverable: at.recoverable, TypeArgs: fn.current.typeArgs(fn.obj)}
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
		if p.regions[loop] = region; !p.dropped[p.pkg.Position(loop.Pos())] {
			if device := p.offload(fn, site); device != nil {
				p.regions[loop], device.Otherwise = device, region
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

func (p *Plan) hasRegion(fn *function) bool {
	return p.tails[fn.decl] != nil || p.deviceTails[fn.decl] != nil || p.versions[fn.decl] != nil ||
		slices.ContainsFunc(fn.loops, func(loop ast.Stmt) bool { return p.regions[loop] != nil })
}

// explain adds to the compiler's notes one for each loop it did not see, and checks //futgen:parallel.
func (p *planner) explain() {
	for _, note := range p.compilerNotes() {
		if !p.dropped[note.Pos] {
			p.Notes = append(p.Notes, note)
		}
	}
	for _, fn := range p.reach.functions {
		for _, loop := range fn.loops {
			pos := p.pkg.Position(loop.Pos())
			var texts []string
			parallel := false
			for _, note := range p.Notes {
				if note.Pos == pos && !note.Device {
					texts, parallel = append(texts, note.Text), parallel || note.Parallel
				}
			}
			if len(texts) == 0 {
				texts = []string{"loop stays Go: " + p.reasons[loop]}
				if p.reasons[loop] == "" {
					texts[0] = "loop needs no compiling: it has no effect, is in a sequential part of compiled code, or is only reached when a guard fails"
				}
				p.Notes = append(p.Notes, compile.Note{Pos: pos, Text: texts[0]})
			}
			if p.pkg.Directives(loop).Parallel && !(parallel && p.isParallelInEachInstance(pos)) {
				p.Unmet.Addf(pos, "//futgen:parallel is not met: %s", strings.Join(slices.Compact(texts), "; "))
			}
		}
	}
}
