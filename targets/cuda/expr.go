package cuda

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir"
)

// An expr is the text of an expression, which has exactly the type of its value.
type expr struct {
	text     string
	compound bool // it needs parentheses as an operand
}

func (e expr) String() string { return e.text }

func primary(text string) expr { return expr{text: text} }

func (e expr) enclosed() string {
	if e.compound {
		return "(" + e.text + ")"
	}
	return e.text
}

func binary(x expr, op string, y expr) expr {
	return expr{x.enclosed() + " " + op + " " + y.enclosed(), true}
}

func unary(op string, x expr) expr { return expr{op + x.enclosed(), op == "-"} }

func cast(t ir.Type, x expr) expr { return primary("(" + typeName(t) + ")" + x.enclosed()) }

func call(function string, args ...expr) expr {
	var texts []string
	for _, arg := range args {
		texts = append(texts, arg.text)
	}
	return primary(function + "(" + strings.Join(texts, ", ") + ")")
}

var (
	symbols = map[ir.Op]string{
		ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.Rem: "%", ir.And: "&", ir.Or: "|", ir.Xor: "^",
		ir.Eq: "==", ir.Ne: "!=", ir.Lt: "<", ir.Le: "<=",
	}
	logical        = map[ir.Op]string{ir.And: "&&", ir.Or: "||", ir.Xor: "!="}
	floatFunctions = map[ir.Op]string{
		ir.Abs: "fabs", ir.Sqrt: "sqrt", ir.Floor: "floor", ir.Ceil: "ceil", ir.Trunc: "trunc", ir.RoundEven: "rint", ir.FMA: "fma",
	}
	suffixes = map[ir.Type]string{ir.I64: "ll", ir.U32: "u", ir.U64: "ull", ir.F32: "f"}

	// intrinsics are the Lib functions that have an instruction, as formats.
	intrinsics = map[string]string{
		"bits.OnesCount8": "(i64)__popcll(%s)", "bits.OnesCount16": "(i64)__popcll(%s)",
		"bits.OnesCount32": "(i64)__popcll(%s)", "bits.OnesCount64": "(i64)__popcll(%s)",
	}
)

func (w *writer) operand(v *ir.Value) expr {
	if v.IsConst() {
		return constant(v)
	}
	e, ok := w.text[v]
	if !ok {
		panic("cuda: " + v.Name + " is used where it has not been written")
	}
	return e
}

func (w *writer) operands(values []*ir.Value) (all []expr) {
	for _, v := range ir.Scalars(values) {
		all = append(all, w.operand(v))
	}
	return all
}

func constant(v *ir.Value) expr {
	var text string
	switch t := v.Type; {
	case t == ir.Bool:
		return primary(strconv.FormatBool(v == ir.True))
	case t == ir.Ptr:
		return primary("(ptr)0")
	case t.IsFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return primary(fmt.Sprintf("go::float%d(%#x%s)", t.Bits(), v.Bits(), suffixes[t.Unsigned()]))
	case t.IsFloat():
		if text = strconv.FormatFloat(v.Float(), 'g', -1, t.Bits()); !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
	case t.Size() < 4:
		return cast(t, expr{strconv.FormatInt(v.Int(), 10), v.Int() < 0})
	case !t.IsSigned():
		text = strconv.FormatUint(v.Bits(), 10)
	case v.Int() == -1<<(t.Bits()-1): // it has no literal
		return cast(t, constant(ir.Const(t.Unsigned(), v.Bits())))
	default:
		text = strconv.FormatInt(v.Int(), 10)
	}
	return expr{text + suffixes[v.Type], text[0] == '-'}
}

// element writes the memory that a Load or Store accesses.
func (w *writer) element(s *ir.Stmt) expr {
	return call("go::at<"+typeName(s.Args[0].Array.Elem)+">", w.operand(s.Args[1]), w.operand(s.Args[2]))
}

// bytes writes the size of count elements.
func (w *writer) bytes(count *ir.Value, size int64) expr {
	return call("go::mul", w.operand(count), constant(ir.Int64(size)))
}

func (w *writer) operation(s *ir.Stmt) expr {
	t, args := s.Result().Type, w.operands(s.Args)
	switch op := s.Op; {
	case op == ir.Offset:
		return call("go::offset", args[0], w.bytes(s.Args[1], s.Size), args[2], args[3])
	case op == ir.Select:
		return expr{args[0].enclosed() + " ? " + args[1].enclosed() + " : " + args[2].enclosed(), true}
	case op == ir.Convert:
		return convert(t, s.Args[0].Type, args[0])
	case op == ir.Bitcast && t.IsFloat():
		return call(fmt.Sprint("go::float", t.Bits()), cast(t.Unsigned(), args[0]))
	case op == ir.Bitcast:
		return cast(t, call("go::bits", args[0]))
	case op == ir.Lib && intrinsics[s.Text] != "":
		return primary(fmt.Sprintf(intrinsics[s.Text], call("go::bits", args[0])))
	case op == ir.Lib:
		return call(functionName(s), args...)
	case op == ir.Min, op == ir.Max:
		return call("go::"+op.String(), args...)
	case op.IsComparison():
		return binary(args[0], symbols[op], args[1])
	case t == ir.Bool && op == ir.Not:
		return unary("!", args[0])
	case t == ir.Bool:
		return binary(args[0], logical[op], args[1])
	case t.IsFloat():
		return w.floatOperation(s, args)
	}
	return integerOperation(s, args)
}

func convert(to, from ir.Type, x expr) expr {
	switch {
	case !from.IsFloat() || to.IsFloat():
		return cast(to, x)
	case to.Size() < 4:
		return cast(to, call("go::int32", x))
	}
	return call("go::"+to.Go(), x)
}

func (w *writer) floatOperation(s *ir.Stmt, args []expr) expr {
	suffix := suffixes[s.Result().Type]
	if name, ok := floatFunctions[s.Op]; ok {
		return call(name+suffix, args...)
	}
	if s.Op == ir.Neg {
		return unary("-", args[0])
	}
	// A product that nothing else uses has not been written yet, and is fused into its accumulator.
	for _, k := range []int{1, 0} {
		if term := s.Args[k]; s.Fuses(k) && w.weight[term] > 0 {
			x, y := w.operand(term.Arg(0)), w.operand(term.Arg(1))
			if s.Op == ir.Sub {
				x = unary("-", x)
			}
			return call("fma"+suffix, x, y, args[1-k])
		}
	}
	return binary(args[0], symbols[s.Op], args[1])
}

func integerOperation(s *ir.Stmt, args []expr) expr {
	t, op := s.Result().Type, s.Op
	var e expr
	switch {
	case op == ir.Not:
		e = unary("~", args[0])
	case op == ir.And, op == ir.Or, op == ir.Xor, (op == ir.Add || op == ir.Sub || op == ir.Mul) && (t == ir.U32 || t == ir.U64),
		(op == ir.Div || op == ir.Rem) && s.Args[1].IsConst() && s.Args[1].Int() > 0:
		e = binary(args[0], symbols[op], args[1])
	default:
		return call("go::"+op.String(), args...)
	}
	if t.Size() < 4 { // it has been promoted to int
		return cast(t, e)
	}
	return e
}
