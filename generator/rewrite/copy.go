package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
	"github.com/dave/dst/dstutil"

	"github.com/futgen/futgen/generator/compile"
)

// A copier edits the copy of one function, so that it means in the entry's package what it did in the source.
type copier struct {
	*entryFile
	fn     *function
	info   *types.Info
	usage  *usage
	origin map[dst.Node]ast.Node
	places map[dst.Expr]dst.Expr // for each *p that stands for a variable or field, the p, which is never nil
	pos    token.Pos             // where the copier is, for refusals

	instance instance // of the region whose call is being written

	// In an OnDevice function, some regions are given its scope. tries holds the statements that call them.
	scope  string
	scoped []*compile.Region
	tries  map[dst.Stmt]bool
}

func newCopier(f *entryFile, fn *function) *copier {
	return &copier{entryFile: f, fn: fn, info: f.pkg.Info, usage: fn.usageIn(f.pkg), places: map[dst.Expr]dst.Expr{}, tries: map[dst.Stmt]bool{}}
}

// copyFunction returns the text of the copy, after any last edits.
func (c *copier) copyFunction(edits ...func(*dst.FuncDecl)) string {
	defer func() {
		if r := recover(); r != nil {
			if refused, ok := r.(*refusal); ok {
				refused.pos = c.pos
			}
			panic(r)
		}
	}()
	clone, origin := c.pkg.Clone(c.fn.decl)
	decl := clone.(*dst.FuncDecl)
	c.origin = origin
	if c.forwards {
		decl.Body = &dst.BlockStmt{}
	}
	dstutil.Apply(decl, c.before, c.after)
	c.guardTails(decl.Body)
	c.pos = c.fn.decl.Name.Pos()
	c.declareAsFunction(decl)
	for _, edit := range edits {
		edit(decl)
	}

	var text strings.Builder
	if err := decorator.Fprint(&text, &dst.File{Name: dst.NewIdent("p"), Decls: []dst.Decl{decl}}); err != nil {
		refuse("its copy cannot be printed: %v", err)
	}
	return strings.TrimSpace(strings.TrimPrefix(text.String(), "package p"))
}

// before edits a node whose children must not all be copied, lest they import what is then unused.
func (c *copier) before(cursor *dstutil.Cursor) bool {
	if cursor.Node() == nil {
		return false
	}
	keepAsText(cursor.Node())
	n := c.origin[cursor.Node()]
	if n == nil {
		return true
	}
	c.pos = n.Pos()
	var replacement string
	switch n := n.(type) {
	case *ast.StructType, *ast.InterfaceType:
		replacement = c.sealedType(n.(ast.Expr))
	case *ast.SelectorExpr:
		replacement = c.methodExpression(n)
	case *ast.CompositeLit:
		if c.needsConstructor(n) {
			cursor.Node().(*dst.CompositeLit).Type = nil
		}
	}
	if e, ok := n.(ast.Expr); ok && c.usage.onlyLength[e] && c.needsCall(e) {
		replacement = c.arrayOfSameLength(e)
	}
	if replacement != "" {
		replace(cursor, verbatim(replacement))
	}
	return replacement == ""
}

// after edits a node whose children are done.
func (c *copier) after(cursor *dstutil.Cursor) bool {
	origin := c.origin[cursor.Node()]
	if origin == nil {
		return true
	}
	c.pos = origin.Pos()
	var edited dst.Node
	switch n := cursor.Node().(type) {
	case *dst.Ident:
		if cursor.Name() != "Sel" {
			edited = c.identifier(n, origin.(*ast.Ident))
		}
	case *dst.SelectorExpr:
		edited = c.selector(n, origin.(*ast.SelectorExpr))
	case *dst.CallExpr:
		c.methodCall(n, origin.(*ast.CallExpr))
	case *dst.CompositeLit:
		edited = c.compositeLiteral(n, origin.(*ast.CompositeLit))
	case *dst.UnaryExpr:
		if pointer := c.places[n.X]; pointer != nil && n.Op == token.AND {
			edited = pointer
		}
	case *dst.AssignStmt, *dst.IncDecStmt:
		edited = c.fieldAssignment(n.(dst.Stmt), origin.(ast.Stmt))
	case *dst.ForStmt, *dst.RangeStmt:
		if !is[*dst.LabeledStmt](cursor.Parent()) {
			edited = c.guard(n.(dst.Stmt), origin.(ast.Stmt))
		}
	case *dst.LabeledStmt:
		edited = c.guard(n, origin.(*ast.LabeledStmt).Stmt)
	}
	if edited != nil && edited != cursor.Node() {
		replace(cursor, edited)
	}
	return true
}

// replace puts n in the place of the cursor's node, and moves the comments and line breaks around that to n.
func replace(cursor *dstutil.Cursor, n dst.Node) {
	old, decs := cursor.Node().Decorations(), n.Decorations()
	decs.Before, decs.After = old.Before, old.After
	decs.Start, decs.End = slices.Concat(old.Start, decs.Start), slices.Concat(decs.End, old.End)
	*old = dst.NodeDecs{}
	cursor.Replace(n)
}

func (c *copier) identifier(id *dst.Ident, origin *ast.Ident) dst.Expr {
	obj := c.info.Uses[origin]
	if name, ok := obj.(*types.PkgName); ok {
		if name.Imported().Path() == "C" {
			refuse("it needs a name of C")
		}
		return verbatim(c.names.imported(name.Imported(), name.Name()))
	}
	if !isPackageLevel(obj) {
		return id
	}
	if name := c.copyNamedBy(origin); name != "" {
		return verbatim(name)
	}
	return c.globalExpr(obj)
}

func (c *copier) globalExpr(obj types.Object) dst.Expr {
	text := c.global(obj)
	if pointer, ok := strings.CutPrefix(text, "*"); ok {
		return c.place(verbatim(pointer))
	}
	return verbatim(text)
}

// copyNamedBy returns the name of the copy that id refers to, or "" if it refers to none.
func (c *copier) copyNamedBy(id *ast.Ident) string {
	fn, ok := c.info.Uses[id].(*types.Func)
	if !ok || !c.redirected[id] && c.entry.Isolated == "" {
		return ""
	}
	return c.copyNames[fn.Origin()]
}

// hidden reports whether the copy cannot name a field or method. It can those of the types that it declares.
func (c *copier) hidden(member types.Object) bool {
	if c.entry.InPlace {
		return !member.Exported() && member.Pkg() != c.pkg.Types
	}
	return !member.Exported() && (is[*types.Func](member) || !within(c.fn.decl.Body, member))
}

// sealedType returns the name of a type literal that only the source package can write, or "" for any other.
func (c *copier) sealedType(literal ast.Expr) string {
	var members []types.Object
	t := c.info.TypeOf(literal)
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			members = append(members, field)
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			members = append(members, method)
		}
	}
	if !slices.ContainsFunc(members, c.hidden) {
		return ""
	}
	return c.spellerAt(literal.Pos()).sealed(t)
}

// verbatim returns a primary expression or a type, given as text.
func verbatim(text string) dst.Expr { return dst.NewIdent(text) }

func call(fun string, args ...dst.Expr) *dst.CallExpr {
	return &dst.CallExpr{Fun: verbatim(fun), Args: args}
}

// place returns *pointer, for a pointer that an accessor returns.
func (c *copier) place(pointer dst.Expr) dst.Expr {
	star := &dst.StarExpr{X: pointer}
	c.places[star] = pointer
	return star
}

func (c *copier) addressOf(e dst.Expr) dst.Expr {
	if pointer := c.places[e]; pointer != nil {
		return pointer
	}
	return &dst.UnaryExpr{Op: token.AND, X: e}
}
