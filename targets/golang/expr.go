package golang

import (
	"fmt"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir"
)

// An expr is the text of a Go expression, and the precedence of its outermost operator.
type expr struct {
	text string
	prec int
}

func primary(format string, args ...any) expr {
	return expr{fmt.Sprintf(format, args...), token.HighestPrec}
}

// atLeast parenthesises e unless it binds as tightly as prec.
func (e expr) atLeast(prec int) string {
	if e.prec < prec {
		return "(" + e.text + ")"
	}
	return e.text
}

func unary(op token.Token, x expr) expr {
	return expr{op.String() + x.atLeast(token.HighestPrec), token.UnaryPrec}
}

func binary(x expr, op token.Token, y expr) expr {
	prec := op.Precedence()
	return expr{x.atLeast(prec) + " " + op.String() + " " + y.atLeast(prec+1), prec}
}

func call(function string, args ...expr) expr {
	var texts []string
	for _, arg := range args {
		texts = append(texts, arg.text)
	}
	return primary("%s(%s)", function, strings.Join(texts, ", "))
}

var binaryTokens = map[ir.Op]token.Token{
	ir.Add: token.ADD, ir.Sub: token.SUB, ir.Mul: token.MUL, ir.Div: token.QUO, ir.Rem: token.REM,
	ir.And: token.AND, ir.Or: token.OR, ir.Xor: token.XOR, ir.Shl: token.SHL, ir.Shr: token.SHR,
	ir.Eq: token.EQL, ir.Ne: token.NEQ, ir.Lt: token.LSS, ir.Le: token.LEQ,
}

var (
	logicalTokens  = map[ir.Op]token.Token{ir.And: token.LAND, ir.Or: token.LOR, ir.Xor: token.NEQ}
	negatedTokens  = map[ir.Op]token.Token{ir.Eq: token.NEQ, ir.Ne: token.EQL, ir.Lt: token.GEQ, ir.Le: token.GTR}
	mirroredTokens = map[token.Token]token.Token{token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ}
	mathFunctions  = map[ir.Op]string{
		ir.Abs: "Abs", ir.Sqrt: "Sqrt", ir.Floor: "Floor", ir.Ceil: "Ceil", ir.Trunc: "Trunc", ir.RoundEven: "RoundToEven", ir.FMA: "FMA",
	}
	runtimeFunctions = map[ir.Op]string{ir.Span: "Span", ir.Distinct: "Distinct", ir.Grain: "Grain"}
)

// isExpression reports whether s is written as one Go expression.
func isExpression(s *ir.Stmt) bool {
	return s.Op.IsScalar() && s.Op != ir.Select || s.Op == ir.Load || s.Op == ir.Offset || ir.Span <= s.Op && s.Op <= ir.Grain
}

// operand writes v where its type is known from the context.
func (w *writer) operand(v *ir.Value) expr {
	switch {
	case v.IsConst():
		return w.constant(v)
	case w.inlined[v]:
		return w.operation(v.Def)
	}
	return primary("%s", w.text[v])
}

// typed writes v where it must have its own type.
func (w *writer) typed(v *ir.Value) expr {
	if v.IsConst() && v.Type != ir.Bool && !lacksLiteral(v) {
		return call(w.typeName(v.Type), w.constant(v))
	}
	return w.operand(v)
}

func (w *writer) operands(values []*ir.Value) (texts []string) {
	for _, v := range ir.Scalars(values) {
		texts = append(texts, w.operand(v).text)
	}
	return texts
}

func (w *writer) constant(v *ir.Value) expr {
	var text string
	switch t := v.Type; {
	case t == ir.Bool:
		text = strconv.FormatBool(v == ir.True)
	case t == ir.Ptr && w.onDevice():
		text = "cuda.Nil"
	case t == ir.Ptr:
		text = "nil"
	case t.IsSigned():
		text = strconv.FormatInt(v.Int(), 10)
	case t.IsInteger():
		text = strconv.FormatUint(v.Bits(), 10)
	case lacksLiteral(v):
		return w.fromBits(v)
	default:
		text = strconv.FormatFloat(v.Float(), 'g', -1, t.Bits())
		if fraction, exponent := math.Frexp(v.Float()); fraction == 0.5 && exponent > 32 {
			text = fmt.Sprintf("0x1p%d", exponent-1)
		}
	}
	if text[0] == '-' {
		return expr{text, token.UnaryPrec}
	}
	return primary("%s", text)
}

func lacksLiteral(v *ir.Value) bool {
	return v.Type.IsFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) || v.Float() == 0 && v.Bits() != 0)
}

// fromBits writes a float that Go's constants cannot express, or must not evaluate.
func (w *writer) fromBits(v *ir.Value) expr {
	return primary("%s(%#x)", w.qualified("math", fmt.Sprintf("Float%dfrombits", v.Type.Bits())), v.Bits())
}

// negation writes the opposite of a Bool.
func (w *writer) negation(v *ir.Value) expr {
	if w.inlined[v] {
		switch op := v.Op(); {
		case op == ir.Not:
			return w.operand(v.Arg(0))
		case v.Arg(0).Type == ir.Ptr && w.onDevice():
		case op.IsComparison() && (!v.Arg(0).Type.IsFloat() || op == ir.Eq || op == ir.Ne):
			return w.compare(v.Arg(0), negatedTokens[op], v.Arg(1))
		}
	}
	return unary(token.NOT, w.operand(v))
}

// compare writes a comparison, with a constant on the right.
func (w *writer) compare(x *ir.Value, op token.Token, y *ir.Value) expr {
	if mirrored, ok := mirroredTokens[op]; ok && x.IsConst() {
		x, op, y = y, mirrored, x
	}
	return binary(w.operand(x), op, w.operand(y))
}

// element writes the memory that a Load or Store accesses.
func (w *writer) element(s *ir.Stmt) expr {
	address := w.typed(s.Args[1])
	if offset := s.Args[2]; offset != ir.Zero(ir.I64) {
		address = call(w.qualified("unsafe", "Add"), address, w.wide(offset))
	}
	return expr{fmt.Sprintf("*(*%s)(%s)", w.typeName(s.Args[0].Array.Elem), address.text), token.UnaryPrec}
}

// wide writes an I64 where a constant would otherwise be an int, which may have 32 bits.
func (w *writer) wide(v *ir.Value) expr {
	if v.IsConst() && v.Int() != int64(int32(v.Int())) {
		return w.typed(v)
	}
	return w.operand(v)
}

func (w *writer) operation(s *ir.Stmt) expr {
	if w.onDevice() {
		if e, ok := w.deviceOperation(s); ok {
			return e
		}
	}
	t, x := s.Result().Type, s.Args[0]
	switch s.Op {
	case ir.Load:
		return w.element(s)
	case ir.Alloc, ir.Offset:
		return w.memoryOperation(s)
	case ir.Grain:
		if s.Flags&ir.Scatter != 0 {
			return call(w.qualified("rt", "ScatterGrain"), w.args(s)...)
		}
	case ir.Neg:
		return unary(token.SUB, w.operand(x))
	case ir.Not:
		if t == ir.Bool {
			return w.negation(x)
		}
		return unary(token.XOR, w.operand(x))
	case ir.Min, ir.Max:
		return call(s.Op.String(), w.args(s)...)
	case ir.Convert:
		if x.IsConst() && x.Type.IsFloat() { // it is out of range, or it would have been folded
			return call(t.Go(), w.fromBits(x))
		}
		return call(t.Go(), w.operand(x))
	case ir.Bitcast:
		if t.IsFloat() {
			return call(w.qualified("math", fmt.Sprintf("Float%dfrombits", t.Bits())), convert(t.Unsigned(), x.Type, w.operand(x)))
		}
		return convert(t, t.Unsigned(), call(w.qualified("math", fmt.Sprintf("Float%dbits", t.Bits())), w.operand(x)))
	case ir.Lib:
		pkg, name, _ := strings.Cut(s.Text, ".")
		if pkg == "math" {
			return w.mathCall(name, s)
		}
		if s.Text == "bits.TrailingZeros64" {
			pkg = "rt"
		}
		if s.Text == "runtime.NumCPU" {
			return call(t.Go(), call(w.qualified(pkg, name)))
		}
		return call(t.Go(), call(w.qualified(pkg, name), w.args(s)...))
	case ir.Rows:
		return call(w.qualified("rt", "Rows"), append(w.args(s), primary("%d", s.Size))...)
	case ir.Disjoint:
		return w.disjoint(s)
	}
	if name, ok := mathFunctions[s.Op]; ok {
		return w.mathCall(name, s)
	}
	if name, ok := runtimeFunctions[s.Op]; ok {
		return call(w.qualified("rt", name), w.args(s)...)
	}
	return w.arithmetic(s)
}

func (w *writer) args(s *ir.Stmt) (args []expr) {
	for _, v := range s.Args {
		args = append(args, w.operand(v))
	}
	return args
}

func convert(to, from ir.Type, e expr) expr {
	if to == from {
		return e
	}
	return call(to.Go(), e)
}

func (w *writer) mathCall(name string, s *ir.Stmt) expr {
	var args []expr
	for _, v := range s.Args {
		if v.IsConst() {
			args = append(args, w.constant(ir.Float(ir.F64, v.Float())))
		} else {
			args = append(args, convert(ir.F64, v.Type, w.operand(v)))
		}
	}
	result := call(w.qualified("math", name), args...)
	if name == "Lgamma" { // without its sign
		result = call("func(x float64, _ int) float64 { return x }", result)
	}
	return convert(s.Result().Type, ir.F64, result)
}

func (w *writer) arithmetic(s *ir.Stmt) expr {
	t, op, x, y := s.Result().Type, binaryTokens[s.Op], s.Args[0], s.Args[1]
	if (s.Op == ir.Shl || s.Op == ir.Shr) && y.IsConst() && y.Bits() >= uint64(t.Bits()) { // vet objects to one such shift
		return binary(binary(w.typed(x), op, primary("%d", t.Bits()-1)), op, primary("1"))
	}
	left := w.operand(x)
	switch logical, ok := logicalTokens[s.Op]; {
	case s.Op.IsComparison():
		return w.compare(x, op, y)
	case ok && t == ir.Bool && s.Op != ir.Xor:
		return w.chain(s, logical)
	case ok && t == ir.Bool:
		op = logical
	case s.Op == ir.Shl || s.Op == ir.Shr:
		left = w.typed(x)
	case s.Op == ir.Add && t.IsSigned() && y.IsConst() && y.Int() < 0 && y.Int() > -1<<(t.Bits()-1):
		op, y = token.SUB, ir.Int(t, -y.Int())
	}
	e := binary(left, op, w.operand(y))
	if t.IsFloat() && (s.Op == ir.Mul || s.Op == ir.Div) { // Go multiplies where it finds the divisor to be a power of two
		return call(t.Go(), e)
	}
	return e
}

// chain writes a run of && or of ||, with each operand once, as vet demands.
func (w *writer) chain(s *ir.Stmt, op token.Token) expr {
	var operands []expr
	var gather func(v *ir.Value)
	gather = func(v *ir.Value) {
		if v.Def == s || w.inlined[v] && v.Op() == s.Op {
			gather(v.Arg(0))
			gather(v.Arg(1))
		} else if e := w.operand(v); !slices.Contains(operands, e) {
			operands = append(operands, e)
		}
	}
	gather(s.Result())
	all := operands[0]
	for _, e := range operands[1:] {
		all = binary(all, op, e)
	}
	return all
}

func (w *writer) disjoint(s *ir.Stmt) expr {
	x, y, name := s.Args[0], s.Args[1], "Disjoint"
	if y.Op() == ir.Rows {
		x, y = y, x
	}
	if y.Op() == ir.Rows {
		name = "RowsDisjoint"
	} else if x.Op() == ir.Rows {
		name = "RowsAvoid"
	}
	return call(w.qualified("rt", name), w.operand(x), w.operand(y))
}
