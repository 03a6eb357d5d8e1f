package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/dst"

	"github.com/futgen/futgen/generator/compile"
)

// guard makes n, the copy of loop with its label if it has one, the fallback of the loop's regions in all versions of
// the function. It returns n itself if there are none.
func (c *copier) guard(n dst.Stmt, loop ast.Stmt) dst.Stmt {
	versions := slices.DeleteFunc(slices.Clone(c.versions[c.fn.decl]), func(v *version) bool { return v.loops[loop] == nil })
	if len(versions) == 0 {
		return n
	}
	if isHoisted(c.pkg, loop) {
		return &dst.BlockStmt{List: []dst.Stmt{c.hoist(n), onItsOwnLine(c.dispatch(versions, n, loop))}}
	}
	return c.dispatch(versions, n, loop)
}

// guardWith makes n the fallback of a region, if there is one, and of those that it leads to.
func (c *copier) guardWith(region *compile.Region, n dst.Stmt, loop ast.Stmt) dst.Stmt {
	if region == nil {
		return n
	}
	try, fallback := c.tryKernel(region, loop.Pos())
	if region.Resumed {
		try.Body.List = append(try.Body.List, c.resumption(n, loop)...)
	}
	fallback.List = []dst.Stmt{c.guardWith(region.Otherwise, n, loop)}
	if c.tries[try] = slices.Contains(c.scoped, region); c.tries[try] {
		fallback.List = slices.Insert(fallback.List, 0, c.sync())
	}
	for line := range strings.Lines(region.Comment) {
		try.Decs.Start.Append("// " + strings.TrimSpace(line))
	}
	return try
}

// guardTails puts the call of each tail's kernel before the statements that it stands for. That for a GPU is first.
func (c *copier) guardTails(body *dst.BlockStmt) {
	before := map[ast.Stmt][]dst.Stmt{}
	for _, v := range c.versions[c.fn.decl] {
		c.instance = v.instance
		for _, region := range []*compile.Region{v.deviceTail, v.tail} {
			if region != nil {
				before[region.Start] = append(before[region.Start], c.tryTail(region))
			}
		}
	}
	for at, s := range slices.Backward(c.fn.decl.Body.List) {
		if tries := before[s]; tries != nil { // an entry that only calls its source has no statements
			body.List = slices.Insert(body.List, at, tries...)
		}
	}
}

func (c *copier) tryTail(region *compile.Region) dst.Stmt {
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
	return try
}

// tryRegion returns the statement that calls a region's kernel at pos. For a tail, it returns if the kernel ran.
func (c *copier) tryRegion(region *compile.Region, pos token.Pos) dst.Stmt {
	try, _ := c.tryKernel(region, pos)
	if region.Start == nil {
		return try
	}
	block, returns := &dst.BlockStmt{}, &dst.ReturnStmt{}
	for k, v := range slices.Collect(c.fn.obj.Signature().Results().Variables()) {
		spec := &dst.ValueSpec{Names: []*dst.Ident{dst.NewIdent(c.resultName(k + 1))}, Type: verbatim(c.spellerAt(pos).typ(v.Type()))}
		block.List = append(block.List, &dst.DeclStmt{Decl: &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{spec}}})
		returns.Results = append(returns.Results, verbatim(c.resultName(k+1)))
	}
	try.Cond, try.Body.List = try.Cond.(*dst.UnaryExpr).X, []dst.Stmt{returns}
	if len(block.List) == 0 {
		return try
	}
	block.List = append(block.List, try)
	return block
}

// resultName is the variable that receives a result of a tail, counting from 1.
func (c *copier) resultName(k int) string {
	name, _ := c.names.name(fmt.Sprint("tail result ", k), strings.TrimSuffix(fmt.Sprint("result", k), "1"))
	return name
}

// tryKernel returns the statement that calls a region's kernel at pos, and its empty block for when that declines.
func (c *copier) tryKernel(region *compile.Region, pos token.Pos) (try *dst.IfStmt, fallback *dst.BlockStmt) {
	run := call(c.kernel() + "." + region.Func)
	if slices.Contains(c.scoped, region) {
		run.Args = append(run.Args, verbatim(c.scope))
	} else if region.Device {
		c.requirePredeclared(pos, "nil")
		run.Args = append(run.Args, verbatim("nil"))
	}
	for _, input := range region.Inputs {
		run.Args = append(run.Args, c.input(input, pos))
	}
	fallback = &dst.BlockStmt{}
	if len(region.Outputs) == 0 && !region.Resumed {
		return &dst.IfStmt{Cond: &dst.UnaryExpr{Op: token.NOT, X: run}, Body: fallback}, fallback
	}
	ok := c.names.local("ok", "ran")
	results := &dst.AssignStmt{Tok: token.DEFINE, Rhs: []dst.Expr{run}}
	try = &dst.IfStmt{Init: results, Cond: verbatim(ok), Body: &dst.BlockStmt{}, Else: fallback}
	for _, output := range region.Outputs {
		words := []string{output.Var.Name()}
		for _, field := range output.Path {
			words = append(words, field.Name())
		}
		result, _ := c.names.name("result "+strings.Join(words, "."), camel("new", words...))
		results.Lhs = append(results.Lhs, verbatim(result))
		store := c.output(output, result, pos)
		store.Decorations().Before, store.Decorations().After = dst.NewLine, dst.NewLine
		try.Body.List = append(try.Body.List, store)
	}
	if region.Resumed {
		results.Lhs = append(results.Lhs, verbatim(c.leftName()))
	}
	results.Lhs = append(results.Lhs, verbatim(ok))
	return try, fallback
}

// operand returns the expression for o. If it is only read, it need not be addressable.
func (c *copier) operand(o compile.Operand, onlyRead bool) operand {
	op := operand{expr: verbatim(o.Var.Name()), typ: o.Var.Type(), addressable: true, inRegisters: onlyRead && c.fitsRegisters(o.Var)}
	if o.Result > 0 {
		op.expr = verbatim(c.resultName(o.Result))
	} else if o.Hoisted {
		op.expr = verbatim(c.hoistedName())
	} else if isPackageLevel(o.Var) {
		op.expr = c.globalExpr(o.Var)
	}
	for _, field := range o.Path {
		op = c.field(op, pathIndex(op.typ, field))
	}
	return op
}

func pathIndex(owner types.Type, field *types.Var) int {
	fields := slices.Collect(owner.Underlying().(*types.Struct).Fields())
	return slices.IndexFunc(fields, func(f *types.Var) bool { return f.Id() == field.Id() })
}

// input returns an argument of a kernel.
func (c *copier) input(o compile.Operand, pos token.Pos) dst.Expr {
	runtime := func(fun string, arg dst.Expr) dst.Expr { return call(c.rt(fun), arg) }
	if o.Text != "" {
		return runtime("StringOf", verbatim(strconv.Quote(o.Text)))
	}
	op := c.operand(o, !o.Address)
	switch {
	case o.IsNil:
		c.requirePredeclared(pos, "nil")
		return &dst.BinaryExpr{X: op.expr, Op: token.EQL, Y: verbatim("nil")}
	case o.Address:
		return runtime("PointerOf", c.addressOf(op.expr))
	case isPointer(op.typ):
		return runtime("PointerOf", op.expr)
	case sliceOf(op.typ) != nil:
		return runtime("SliceOf", op.expr)
	case isTypeParam(op.typ):
		return c.cast(op.expr, types.Typ[c.instance.numberOf(op.typ)], pos)
	case types.Identical(op.typ.Underlying(), types.Typ[types.String]):
		return runtime("StringOf", op.expr)
	}
	return c.convert(op.expr, op.typ, kernelType(op.typ), pos)
}

// output returns the statement that stores a result of a kernel.
func (c *copier) output(o compile.Operand, result string, pos token.Pos) dst.Stmt {
	t := o.Var.Type()
	for _, field := range o.Path { // the field's own type has the instance's type arguments in it
		t = t.Underlying().(*types.Struct).Field(pathIndex(t, field)).Type()
	}
	var value dst.Expr
	if isTypeParam(t) {
		value = c.cast(verbatim(result), t, pos)
	} else if attempt(func() { value = c.conversion(verbatim(result), kernelType(t), t, pos) }) != nil {
		value = call(c.converterLike(t), c.operand(o, true).expr, verbatim(result))
	}
	if len(o.Path) == 1 && c.hidden(o.Path[0]) && c.fitsRegisters(o.Var) {
		return c.updateField(o.Var, pathIndex(o.Var.Type(), o.Path[0]), value)
	}
	return assign(c.operand(o, false).expr, value)
}

// kernelType returns the type in which kernels take and return a bool or number of type t.
func kernelType(t types.Type) *types.Basic {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Info()&(types.IsBoolean|types.IsNumeric) == 0 {
		refuse("a kernel cannot take a value of type %s", t)
	}
	switch basic.Kind() {
	case types.Int:
		return types.Typ[types.Int64]
	case types.Uint, types.Uintptr:
		return types.Typ[types.Uint64]
	}
	return types.Typ[basic.Kind()]
}

// conversion converts e if its type is not the wanted one. It refuses if that has no name at pos.
func (c *copier) conversion(e dst.Expr, from, to types.Type, pos token.Pos) dst.Expr {
	if types.Identical(from, to) {
		return e
	}
	return call(c.spellerAt(pos).typ(to), e)
}

// convert converts e to a predeclared type, through an alias if the source hides its name at pos.
func (c *copier) convert(e dst.Expr, from types.Type, to *types.Basic, pos token.Pos) (converted dst.Expr) {
	if attempt(func() { converted = c.conversion(e, from, to, pos) }) == nil {
		return converted
	}
	if c.entry.InPlace {
		c.requirePredeclared(token.NoPos, to.Name())
	}
	return call(c.supporting("builtin "+to.Name(), camel("builtin", to.Name()), func(name string) string {
		return fmt.Sprintf("type %s = %s", name, to.Name())
	}), e)
}

// converterLike returns a function that converts a kernel's result to the type of its first argument, which is t.
func (c *copier) converterLike(t types.Type) string {
	underlying := t.Underlying().(*types.Basic).Name()
	if c.entry.InPlace {
		c.requirePredeclared(token.NoPos, underlying, kernelType(t).Name())
	}
	return c.supporting("like "+underlying, camel("like", underlying), func(name string) string {
		return fmt.Sprintf("// %s converts v to a type whose name is hidden where it is needed.\nfunc %[1]s[T ~%s](_ T, v %s) T { return T(v) }",
			name, underlying, kernelType(t).Name())
	})
}
