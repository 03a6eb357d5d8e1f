package irtext

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir"
)

// Print returns the text of p, without positions.
func Print(p *ir.Program) string { return printFuncs(p.Stage, p.Funcs, false) }

// PrintWithPositions is [Print], with the position of each function and statement that has one.
func PrintWithPositions(p *ir.Program) string { return printFuncs(p.Stage, p.Funcs, true) }

// PrintFunc returns the text of f, after the declarations of the arrays that it uses.
func PrintFunc(f *ir.Func) string { return printFuncs(ir.SOACS, []*ir.Func{f}, false) }

type printer struct {
	decls, code strings.Builder
	positions   bool
	funcs       namer[ir.Func]
	memories    namer[ir.Memory]
	arrays      namer[ir.Array]
	values      namer[ir.Value]
}

func printFuncs(stage ir.Stage, funcs []*ir.Func, positions bool) string {
	p := &printer{positions: positions}
	if stage != ir.SOACS {
		fmt.Fprintf(&p.decls, "stage %s\n", stageNames[stage])
	}
	for k, f := range slices.Concat(funcs, foreign(funcs)) {
		prefix := ""
		if k >= len(funcs) {
			prefix = "foreign "
		}
		p.function(prefix, f, p.funcs.name(f, f.Name))
		if f.Vector != nil {
			p.function("vector ", f.Vector, new(namer[ir.Func]).name(f.Vector, f.Vector.Name))
		}
	}
	return strings.TrimPrefix(p.decls.String()+p.code.String(), "\n")
}

// foreign returns the regions that funcs try, and the functions that those call.
func foreign(funcs []*ir.Func) (found []*ir.Func) {
	var visit func(f *ir.Func, isForeign bool)
	visit = func(f *ir.Func, isForeign bool) {
		for s := range f.Body.All() {
			if s.Callee != nil && (isForeign || s.Op == ir.Try) && !slices.Contains(found, s.Callee) && !slices.Contains(funcs, s.Callee) {
				found = append(found, s.Callee)
				visit(s.Callee, true)
			}
		}
	}
	for _, f := range funcs {
		visit(f, false)
	}
	return found
}

func (p *printer) function(prefix string, f *ir.Func, name string) {
	p.values = namer[ir.Value]{}
	fmt.Fprintf(&p.code, "\n%s%s %s%s(%s) ",
		prefix, kindNames[f.Kind], name, p.attributes(&ir.Stmt{Pos: f.Pos}), p.definitions(f.Body.Params, nil))
	p.block(f.Body, "")
	p.code.WriteString("\n")
}

func (p *printer) block(b *ir.Block, indent string) {
	p.code.WriteString("{\n")
	for _, s := range b.Stmts {
		p.stmt(s, indent+"\t")
	}
	if len(b.Yield) > 0 {
		fmt.Fprintf(&p.code, "%s\tyield %s\n", indent, p.operands(&ir.Stmt{Args: b.Yield}))
	}
	p.code.WriteString(indent + "}")
}

func (p *printer) stmt(s *ir.Stmt, indent string) {
	line := indent
	if len(s.Results) > 0 {
		line += p.definitions(s.Results, impliedResults(s)) + " = "
	}
	line += s.Op.String()
	if s.Callee != nil {
		line += " " + p.funcs.name(s.Callee, s.Callee.Name)
	}
	if len(s.Args) > 0 {
		line += " " + p.operands(s)
	}
	text := s.Text
	if s.Need != nil {
		text = s.Need.Text
	}
	if text != "" {
		line += " " + strconv.Quote(text)
	}
	p.code.WriteString(line + p.attributes(s))
	labels := blockLabels(s.Op)
	for k, b := range s.Blocks {
		p.code.WriteString(" ")
		if 0 < k && k < len(labels) {
			p.code.WriteString(labels[k] + " ")
		}
		if len(b.Params) > 0 {
			fmt.Fprintf(&p.code, "(%s) ", p.definitions(b.Params, impliedParams(s, k)))
		}
		p.block(b, indent)
	}
	p.code.WriteString("\n")
}

func (p *printer) attributes(s *ir.Stmt) string {
	var words []string
	for bit, name := range flagNames {
		if s.Flags&(1<<bit) != 0 {
			words = append(words, name)
		}
	}
	if s.Fold != 0 {
		words = append(words, "fold="+s.Fold.String())
	}
	if s.Size != 0 {
		words = append(words, fmt.Sprintf("size=%d", s.Size))
	}
	if pos := s.Pos; p.positions && pos != (ir.Pos{}) {
		words = append(words, fmt.Sprintf("%s:%d:%d", spell(pos.File), pos.Line, pos.Col))
	}
	if len(words) == 0 {
		return ""
	}
	return " [" + strings.Join(words, " ") + "]"
}

// definitions lists values, each with its type unless its counterpart in implied has the same.
func (p *printer) definitions(values, implied []*ir.Value) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = p.values.name(v, v.Name)
		switch {
		case v.Local != nil:
			words[i] += fmt.Sprintf(":local(%s, %d)", p.memory(v.Local.Memory), v.Local.Size)
		case i < len(implied) && implied[i].Type == v.Type && implied[i].Array == v.Array:
		case v.Array != nil:
			words[i] += ":@" + p.array(v.Array)
		default:
			words[i] += ":" + v.Type.String()
		}
	}
	return strings.Join(words, ", ")
}

// array names a, and declares it on first sight.
func (p *printer) array(a *ir.Array) string {
	if name, ok := p.arrays.names[a]; ok {
		return name
	}
	name, memory := p.arrays.name(a, a.Name), p.memory(a.Memory)
	fmt.Fprintf(&p.decls, "array %s %s", name, a.Elem)
	if memory != name {
		p.decls.WriteString(" in " + memory)
	}
	if a.Header {
		p.decls.WriteString(" header")
	}
	p.decls.WriteString("\n")
	return name
}

// memory names m, and declares it on first sight if there is anything to say.
func (p *printer) memory(m *ir.Memory) string {
	if name, ok := p.memories.names[m]; ok {
		return name
	}
	name, traits := p.memories.name(m, m.Name), ""
	if m.Layout != "" {
		traits += " " + strconv.Quote(m.Layout)
	}
	if m.Fresh {
		traits += " fresh"
	} else if m.Alone {
		traits += " alone"
	}
	if traits != "" {
		fmt.Fprintf(&p.decls, "memory %s%s\n", name, traits)
	}
	return name
}

func (p *printer) operands(s *ir.Stmt) string {
	words := make([]string, len(s.Args))
	for i, v := range s.Args {
		if v.IsConst() {
			words[i] = constant(v, demandedType(s, i))
		} else {
			words[i] = p.values.name(v, v.Name)
		}
	}
	return strings.Join(words, ", ")
}

func constant(v *ir.Value, demanded ir.Type) string {
	var text string
	switch t := v.Type; {
	case t == ir.Bool:
		return strconv.FormatBool(v == ir.True)
	case t.IsSigned():
		text = strconv.FormatInt(v.Int(), 10)
	case !t.IsFloat():
		text = strconv.FormatUint(v.Bits(), 10)
	case math.IsNaN(v.Float()) && v.Bits() != t.BitsOf(math.NaN()):
		text = fmt.Sprintf("%#x", v.Bits())
	default:
		text = strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(v.Float(), 'g', -1, t.Bits()), "+"))
		if spelledType(text) == ir.I64 {
			text += ".0"
		}
	}
	if demanded == v.Type || demanded == 0 && spelledType(text) == v.Type {
		return text
	}
	return text + ":" + v.Type.String()
}

// A namer gives each thing a distinct name, close to its own.
type namer[T any] struct {
	names map[*T]string
	taken map[string]int
}

func (n *namer[T]) name(thing *T, own string) string {
	if name, ok := n.names[thing]; ok {
		return name
	}
	if n.names == nil {
		n.names, n.taken = map[*T]string{}, map[string]int{}
	}
	n.taken[own]++
	name := spell(own)
	if own == "" {
		name = "%" + strconv.Itoa(n.taken[own])
	} else if n.taken[own] > 1 {
		name += "'" + strconv.Itoa(n.taken[own])
	}
	n.names[thing] = name
	return name
}

var (
	plainName    = regexp.MustCompile(`^` + wordPattern + `$`)
	reservedWord = regexp.MustCompile(`^(true|false|inf|nan|yield)$`)
)

// spell puts name in backquotes if it needs them.
func spell(name string) string {
	if plainName.MatchString(name) && !reservedWord.MatchString(name) {
		return name
	}
	return "`" + strings.NewReplacer("`", "'", "\n", " ").Replace(name) + "`"
}
