package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/futgen/futgen/ir"
)

var binaryOps = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.REM: ir.Rem,
	token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor, token.SHL: ir.Shl, token.SHR: ir.Shr,
	token.LSS: ir.Lt, token.LEQ: ir.Le,
}

// evaluateCalls runs the calls in a statement's expressions ahead of its other operands. The language leaves that
// order open; this is the one that Go's compiler picks.
func (l *lowerer) evaluateCalls(exprs ...ast.Expr) {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		ast.Inspect(e, func(node ast.Node) bool {
			e, ok := node.(ast.Expr)
			if _, isLiteral := e.(*ast.FuncLit); isLiteral || ok && l.Info.Types[e].Value != nil {
				return false
			}
			if ok && l.isOrdered(e) {
				if _, done := l.frame.evaluated[e]; !done {
					l.frame.evaluated[e] = l.values(e)
				}
				return false
			}
			return true
		})
	}
}

// isOrdered reports whether e is a call, or an operation that decides whether calls are made.
func (l *lowerer) isOrdered(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return !l.Info.Types[e.Fun].IsType()
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	}
	return false
}

// values evaluates an expression with any number of results.
func (l *lowerer) values(e ast.Expr) []value {
	e = ast.Unparen(e)
	if results, ok := l.frame.evaluated[e]; ok {
		delete(l.frame.evaluated, e)
		return results
	}
	defer l.at(e)()
	if c := l.Info.Types[e].Value; c != nil {
		l.requirePortableConstant(e)
		if t, ok := scalarType(l.typeOf(e)); ok {
			return []value{scalar{constantOf(t, c)}}
		}
		if part := complexPart(l.typeOf(e)); part != nil {
			return []value{complexConstant(part, c)}
		}
		return []value{opaque{constant: c}}
	}
	if call, ok := e.(*ast.CallExpr); ok {
		return l.call(call)
	}
	v := l.operation(e)
	if _, lost := v.(opaque); lost && is[*types.Slice](l.Info.TypeOf(e)) { // see choose
		l.decline(types.ExprString(e), "is picked from a local array by an index that is not constant")
	}
	return []value{v}
}

func (l *lowerer) expr(e ast.Expr) value { return l.values(e)[0] }

// full evaluates an expression that is not part of a larger one.
func (l *lowerer) full(e ast.Expr) value {
	l.evaluateCalls(e)
	return l.expr(e)
}

func (l *lowerer) scalar(e ast.Expr) *ir.Value {
	s, ok := l.expr(e).(scalar)
	if !ok {
		l.unsupported(e)
	}
	return s.Value
}

func (l *lowerer) condition(e ast.Expr) *ir.Value {
	l.evaluateCalls(e)
	return l.scalar(e)
}

func (l *lowerer) requirePortableConstant(e ast.Expr) {
	if c := l.varyingConstant(e); c != nil {
		l.decline(c.Name(), "differs from platform to platform")
	}
}

// varyingConstant returns a constant that e names and that is not the same on every platform, or nil.
func (s *Source) varyingConstant(e ast.Expr) *types.Const {
	for node := range ast.Preorder(e) {
		id, _ := node.(*ast.Ident)
		if c, ok := s.Info.Uses[id].(*types.Const); ok && c.Pkg() != nil && !s.Portable(c) {
			return c
		}
	}
	return nil
}

func (l *lowerer) operation(e ast.Expr) value {
	if l.Info.Types[e].IsNil() {
		return reference{view: nilReference.view, untyped: true}
	}
	if f, ok := l.namedFunction(e); ok {
		return f
	}
	switch e := e.(type) {
	case *ast.Ident, *ast.StarExpr, *ast.IndexExpr:
		return l.place(e).load(l)
	case *ast.SelectorExpr:
		if s := l.Info.Selections[e]; s == nil || s.Kind() == types.FieldVal {
			return l.place(e).load(l)
		}
	case *ast.SliceExpr:
		return l.sliced(e)
	case *ast.CompositeLit:
		return l.literal(e)
	case *ast.FuncLit:
		return function{name: "the function literal", literal: e, enclosing: l.frame, source: l.Source}
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return scalar{l.shortCircuit(e.Op, l.condition(e.X), func() *ir.Value { return l.condition(e.Y) })}
		}
		if e.Op == token.EQL || e.Op == token.NEQ {
			return scalar{l.equality(e)}
		}
		if complexPart(l.typeOf(e)) != nil {
			return l.complexBinary(e, e.Op, l.expr(e.X), l.expr(e.Y))
		}
		return scalar{l.binary(e.Op, l.scalar(e.X), l.rightOperand(e.Op, e.Y))}
	}
	l.unsupported(e)
	return nil
}

func (l *lowerer) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return addressOf(l.place(e.X))
	case token.ADD:
		return l.expr(e.X)
	case token.SUB:
		parts := flatten(nil, l.expr(e.X))
		for k, x := range parts {
			parts[k] = l.b.Op(ir.Neg, x)
		}
		return assembleFrom(l.typeOf(e), &parts)
	case token.NOT, token.XOR:
		return scalar{l.b.Op(ir.Not, l.scalar(e.X))}
	}
	l.unsupported(e)
	return nil
}

// shortCircuit is x && y() or x || y().
func (l *lowerer) shortCircuit(op token.Token, x *ir.Value, y func() *ir.Value) *ir.Value {
	result := l.scope.declare("", x)
	if op == token.LOR {
		x = l.b.Op(ir.Not, x)
	}
	l.when(x, func() { l.scope.write(result, y()) })
	return l.scope.read(result)
}

// rightOperand evaluates the right side of op. A shift's count, which may have any type, comes out as a U64.
func (l *lowerer) rightOperand(op token.Token, e ast.Expr) *ir.Value {
	if op != token.SHL && op != token.SHR {
		return l.scalar(e)
	}
	if c := l.Info.Types[e].Value; c != nil {
		l.requirePortableConstant(e)
		return constantOf(ir.U64, c)
	}
	count := l.scalar(e)
	if count.Type.IsSigned() {
		count = l.b.Check(l.b.Op(ir.Le, ir.Zero(count.Type), count), count, "negative shift amount")
	}
	return l.b.Convert(ir.U64, count)
}

func (l *lowerer) binary(op token.Token, x, y *ir.Value) *ir.Value {
	switch op {
	case token.GTR:
		return l.b.Op(ir.Lt, y, x)
	case token.GEQ:
		return l.b.Op(ir.Le, y, x)
	case token.AND_NOT:
		return l.b.Op(ir.And, x, l.b.Op(ir.Not, y))
	case token.QUO, token.REM:
		if y.Type.IsInteger() {
			y = l.b.Check(l.b.Op(ir.Ne, y, ir.Zero(y.Type)), y, "integer divide by zero")
		}
	}
	return l.b.Op(binaryOps[op], x, y)
}

func (l *lowerer) equality(e *ast.BinaryExpr) *ir.Value {
	x, y := e.X, e.Y
	if l.Info.Types[x].IsNil() {
		x, y = y, x
	}
	var equal *ir.Value
	if l.Info.Types[y].IsNil() {
		equal = l.isNil(x)
	} else if isPlain(l.typeOf(x)) && isPlain(l.typeOf(y)) {
		left, right := l.expr(x), l.expr(y)
		if s, ok := left.(scalar); ok && e.Op == token.NEQ {
			return l.b.Op(ir.Ne, s.Value, right.(scalar).Value)
		}
		equal = l.equal(l.typeOf(x), left, right)
	} else if isString(l.typeOf(x)) && isString(l.typeOf(y)) {
		equal = l.equalText(l.expr(x), l.expr(y))
	}
	switch {
	case equal == nil:
		l.unsupported(e)
	case e.Op == token.NEQ && equal.IsConst():
		return ir.Eval(ir.Not, ir.Bool, equal)
	case e.Op == token.NEQ:
		return l.b.Op(ir.Not, equal)
	}
	return equal
}

func (l *lowerer) isNil(e ast.Expr) *ir.Value {
	switch v := l.expr(e).(type) {
	case reference:
		if is[*types.Pointer](l.typeOf(e)) {
			return l.b.Op(ir.Eq, v.len(), ir.Int64(0))
		}
		if is[*types.Slice](l.typeOf(e)) {
			return l.b.Op(ir.Eq, v.view[dataField], ir.Zero(ir.Ptr))
		}
	case address, function:
		return ir.False
	case opaque:
		if isNilInterface(v) {
			return ir.True
		}
	}
	l.unsupported(e)
	return nil
}

// equal compares two values of the plain type t.
func (l *lowerer) equal(t types.Type, x, y value) *ir.Value {
	if s, ok := x.(scalar); ok {
		return l.b.Op(ir.Eq, s.Value, y.(scalar).Value)
	}
	all := ir.True
	parts, _ := partTypes(t)
	for k, part := range parts {
		if s, ok := t.Underlying().(*types.Struct); !ok || s.Field(k).Name() != "_" {
			all = l.b.Op(ir.And, all, l.equal(part, x.(aggregate)[k], y.(aggregate)[k]))
		}
	}
	return all
}

func (l *lowerer) literal(e *ast.CompositeLit) value {
	t := l.typeOf(e)
	if is[*types.Slice](t) {
		return l.sliceLiteral(e)
	}
	parts, ok := zeroOf(t).(aggregate)
	if !ok {
		l.decline("the literal", "allocates, or is too large to keep in registers")
	}
	partTypes, _ := partTypes(t)
	k := 0
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			k, element = l.keyIndex(t, pair.Key), pair.Value
		}
		parts[k] = assignable(partTypes[k], l.expr(element))
		k++
	}
	return parts
}

func (l *lowerer) keyIndex(t types.Type, key ast.Expr) int {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return int(l.index(key).Int())
	}
	k := 0
	for s.Field(k).Name() != key.(*ast.Ident).Name {
		k++
	}
	return k
}

// assignable makes the conversion that Go implies when v is assigned to a variable of type t.
func assignable(t types.Type, v value) value {
	r, isReference := v.(reference)
	switch {
	case types.IsInterface(t) && isNilInterface(v):
		return nilInterface
	case types.IsInterface(t) || isReference && referent(t) == nil:
		return opaque{}
	case isReference:
		r.untyped = false
		return r
	}
	return v
}

func (l *lowerer) conversion(e *ast.CallExpr) value {
	from, to, v := l.typeOf(e.Args[0]), l.typeOf(e), l.expr(e.Args[0])
	l.requirePortable(to)
	if t, ok := scalarType(to); ok {
		if s, ok := v.(scalar); ok {
			return scalar{l.b.Convert(t, s.Value)}
		}
	}
	if part := complexPart(to); part != nil {
		if c := l.Info.Types[e.Args[0]].Value; c != nil { // T(1), which is no constant where T is a type parameter
			return complexConstant(part, c)
		}
		t, _ := scalarType(part)
		return complexOf(l.convertComplex(t, v))
	}
	if types.IdenticalIgnoreTags(from.Underlying(), to.Underlying()) || l.Info.Types[e.Args[0]].IsNil() {
		return assignable(to, v)
	}
	r, ok := v.(reference)
	if ok && isString(from) && is[*types.Slice](to) && types.Identical(referent(to), types.Typ[types.Rune]) {
		return l.applyRunes("Of", r)[0]
	}
	arrayType := to
	if is[*types.Pointer](to) {
		arrayType = referent(to)
	}
	array, toArray := arrayType.Underlying().(*types.Array)
	if !ok || !toArray || !is[*types.Slice](from) || array.Len() == 0 {
		l.unsupported(e)
	}
	long := l.unsigned(ir.Le, ir.Int64(array.Len()), r.len())
	r.view[offsetField] = l.b.Check(long, r.view[offsetField], "cannot convert slice to array or pointer to array: too short")
	p := l.element(r, arrayType, ir.Int64(0))
	if is[*types.Pointer](to) {
		return addressOf(p)
	}
	return p.load(l)
}
