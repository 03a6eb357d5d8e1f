package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/dave/dst"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/ir"
)

// The copy of a generic function stays generic. Each of its loops chooses among the regions of the instances:
//
//	asWritten := false
//	switch {
//	case rt.Is[T, float32]():
//		if !kernel.Loop9(rt.SliceOf(x), rt.Cast[float32](a)) {
//			asWritten = true
//		}
//	default:
//		asWritten = true
//	}
//	if asWritten {
//		for i := range x { ... }
//	}

// A version is the regions of one instance of a generic function.
type version struct {
	instance
	loops map[ast.Stmt]*compile.Region
	tails []*compile.Region // in the order in which they are tried
}

// visit offers the loops of each instance of fn.
func (p *planner) visit(fn *function) {
	p.calls[fn] = nil
	for _, fn.current = range fn.instances {
		first := len(p.compiler.Notes())
		p.visitInstance(fn)
		for k := first; k < len(p.compiler.Notes()); k++ {
			if _, ofHelper := p.instanceOf[k]; !ofHelper {
				p.instanceOf[k] = fn.current.describe(fn.obj)
			}
		}
		if isGeneric(fn.obj) {
			p.setAside(fn)
		}
	}
	if fn.moreInstances {
		text := fmt.Sprintf("%s is compiled for %d lists of type arguments; the others run its source", fn.obj.Name(), maxInstances)
		p.Notes = append(p.Notes, compile.Note{Pos: p.pkg.Position(fn.decl.Pos()), Text: text})
	}
}

// setAside moves the regions of the instance of fn that has just been visited into a version.
func (p *planner) setAside(fn *function) {
	v := version{instance: fn.current, loops: map[ast.Stmt]*compile.Region{}}
	for _, loop := range fn.loops {
		if region := p.regions[loop]; region != nil {
			v.loops[loop] = region
		}
		delete(p.regions, loop)
	}
	for _, tails := range []map[*ast.FuncDecl]*compile.Region{p.deviceTails, p.tails} {
		if region := tails[fn.decl]; region != nil {
			v.tails = append(v.tails, region)
		}
		delete(tails, fn.decl)
	}
	if len(v.loops)+len(v.tails) > 0 {
		p.versions[fn.decl] = append(p.versions[fn.decl], v)
	}
}

// compilerNotes returns the compiler's notes. Those that instances share are one note, which lists the instances.
func (p *planner) compilerNotes() (notes []compile.Note) {
	var lists [][]string
	for k, note := range p.compiler.Notes() {
		at := slices.IndexFunc(notes, func(other compile.Note) bool { return other.Pos == note.Pos && other.Text == note.Text })
		if at < 0 || p.instanceOf[k] == "" {
			at, notes, lists = len(notes), append(notes, note), append(lists, nil)
		}
		if in := p.instanceOf[k]; in != "" && !slices.Contains(lists[at], in) {
			lists[at] = append(lists[at], in)
		}
	}
	for k, list := range lists {
		if len(list) > 0 {
			notes[k].Text += "; for " + strings.Join(list, ", ")
		}
	}
	return notes
}

// isParallelInEachInstance reports whether no instance that holds the loop at pos runs it in order.
func (p *planner) isParallelInEachInstance(pos ir.Pos) bool {
	parallel := map[string]bool{}
	for k, note := range p.compiler.Notes() {
		if in := p.instanceOf[k]; in != "" && note.Pos == pos && !note.Device {
			parallel[in] = parallel[in] || note.Parallel
		}
	}
	return !slices.Contains(slices.Collect(maps.Values(parallel)), false)
}

// needsWrapper reports whether the name at the end of stack is of a generic method that is not called on the spot.
// Its copy, being a function, could then not take its place.
func (p *planner) needsWrapper(caller, helper *function, stack []ast.Node) bool {
	if helper.decl.Recv == nil || !isGeneric(helper.obj) {
		return false
	}
	selector := stack[len(stack)-1].(*ast.SelectorExpr)
	return p.pkg.Info.Selections[selector].Kind() != types.MethodVal || !findUsage(p.pkg.Info, caller.decl).called[selector]
}

// dispatch makes n, the copy of loop, the fallback of the loop's regions in all versions of the function.
func (c *copier) dispatch(n dst.Stmt, loop ast.Stmt) dst.Stmt {
	versions := slices.DeleteFunc(slices.Clone(c.versions[c.fn.decl]), func(v version) bool { return v.loops[loop] == nil })
	if len(versions) == 0 {
		return n
	}
	if c.instance = versions[0].instance; c.instanceTest(loop.Pos()) == "" { // it is the only one, since it comes last
		return c.guardWith(versions[0].loops[loop], n, loop.Pos())
	}
	flag := c.names.local("asWritten")
	giveWay := func() dst.Stmt { return onItsOwnLine(assign(verbatim(flag), verbatim("true"))) }
	cases, otherwise := &dst.BlockStmt{}, giveWay()
	for _, v := range versions {
		c.instance = v.instance
		try := onItsOwnLine(c.guardWith(v.loops[loop], giveWay(), loop.Pos()))
		if test := c.instanceTest(loop.Pos()); test != "" {
			cases.List = append(cases.List, &dst.CaseClause{List: []dst.Expr{verbatim(test)}, Body: []dst.Stmt{try}})
		} else {
			otherwise = try
		}
	}
	cases.List = append(cases.List, &dst.CaseClause{Body: []dst.Stmt{otherwise}})
	whole := &dst.BlockStmt{List: []dst.Stmt{
		onItsOwnLine(&dst.AssignStmt{Lhs: []dst.Expr{verbatim(flag)}, Tok: token.DEFINE, Rhs: []dst.Expr{verbatim("false")}}),
		&dst.SwitchStmt{Body: cases},
		&dst.IfStmt{Cond: verbatim(flag), Body: &dst.BlockStmt{List: []dst.Stmt{n}}},
	}}
	c.synchroniseCases(whole, cases.List)
	return whole
}

// dispatchTails puts the calls of the tails of all versions before the statements that they stand for.
func (c *copier) dispatchTails(body *dst.BlockStmt) {
	before := make([][]dst.Stmt, len(body.List))
	for _, v := range c.versions[c.fn.decl] {
		for _, region := range v.tails {
			c.instance = v.instance
			try := c.tryRegion(region, region.Start.Pos())
			scoped := slices.Contains(c.scoped, region)
			c.tries[try] = scoped
			if test := c.instanceTest(region.Start.Pos()); test != "" {
				block, isBlock := try.(*dst.BlockStmt)
				if !isBlock {
					block = &dst.BlockStmt{List: []dst.Stmt{onItsOwnLine(try)}}
				}
				if c.scope != "" && !scoped { // only for this instance, since another's tail for a GPU may follow
					block.List = slices.Insert(block.List, 0, c.sync())
				}
				try = &dst.IfStmt{Cond: verbatim(test), Body: block}
				c.tries[try] = true
			}
			try.Decorations().Start.Append("// " + region.Comment)
			try.Decorations().Before, try.Decorations().After = dst.NewLine, dst.EmptyLine
			at := slices.Index(c.fn.decl.Body.List, region.Start)
			before[at] = append(before[at], try)
		}
	}
	for at, tries := range slices.Backward(before) {
		body.List = slices.Insert(body.List, at, tries...)
	}
}

// instanceTest returns the condition under which the type arguments are like those of the copier's instance.
// It is empty if all are.
func (c *copier) instanceTest(pos token.Pos) string {
	var tests []string
	spell := c.spellerAt(pos).typ
	for k, param := range ownTypeParams(c.fn.obj) {
		if kind := c.instance[k]; kind != types.Invalid {
			c.requirePredeclared(pos, "true", "false")
			tests = append(tests, fmt.Sprintf("%s[%s, %s]()", c.rt("Is"), spell(param), spell(types.Typ[kind])))
		}
	}
	return strings.Join(tests, " && ")
}

// cast converts e between a type parameter and the number that it is like.
func (c *copier) cast(e dst.Expr, to types.Type, pos token.Pos) dst.Expr {
	return call(c.rt("Cast")+"["+c.spellerAt(pos).typ(to)+"]", e)
}

func onItsOwnLine(s dst.Stmt) dst.Stmt {
	s.Decorations().Before, s.Decorations().After = dst.NewLine, dst.NewLine
	return s
}
