package irtext

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
)

// Parse reads a program. It resolves names and infers types, and leaves every other rule to package check.
func Parse(text string) (program *ir.Program, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case syntaxError:
			err = r.error
		default:
			panic(r)
		}
	}()
	p := &parser{scanner: scan(text), declared: &declared{
		memories: map[string]*ir.Memory{}, arrays: map[string]*ir.Array{},
		locals: map[ir.Local]*ir.Local{}, funcs: map[string]*outline{},
	}}
	return p.program(), nil
}

type parser struct {
	scanner
	*declared
	scopes []map[string]*ir.Value
}

type declared struct {
	memories map[string]*ir.Memory
	arrays   map[string]*ir.Array
	locals   map[ir.Local]*ir.Local
	funcs    map[string]*outline
}

// An outline is a function whose body is parsed on demand, since a call takes its types from a later function.
type outline struct {
	*ir.Func
	params  int // the token at which its parameters start
	started bool
}

func (p *parser) program() *ir.Program {
	program := &ir.Program{}
	var outlines []*outline
	for p.skipLines(); p.peek(0) != endOfText; p.skipLines() {
		switch {
		case p.accept("stage"):
			program.Stage = ir.Stage(p.oneOf(stageNames, "a stage"))
		case p.accept("memory"):
			m := p.memory(p.name())
			m.Layout, m.Fresh = p.quoted(), p.accept("fresh")
			m.Alone = m.Fresh || p.accept("alone")
		case p.accept("array"):
			p.array()
		case len(program.Funcs) > 0 && p.accept("vector"):
			_, f := p.outline()
			program.Funcs[len(program.Funcs)-1].Vector, outlines = f.Func, append(outlines, f)
		default:
			foreign := p.accept("foreign")
			name, f := p.outline()
			if p.funcs[name] != nil {
				p.fail("function %s is declared twice", name)
			}
			p.funcs[name], outlines = f, append(outlines, f)
			if !foreign {
				program.Funcs = append(program.Funcs, f.Func)
			}
		}
	}
	for _, f := range outlines {
		p.complete(f)
	}
	return program
}

func (p *parser) oneOf(words []string, what string) int {
	word := p.next()
	i := slices.Index(words, word)
	if i < 0 {
		p.fail("expected %s, found %s", what, word)
	}
	return i
}

func (p *parser) memory(name string) *ir.Memory {
	if p.memories[name] == nil {
		p.memories[name] = &ir.Memory{Name: ownName(name)}
	}
	return p.memories[name]
}

func (p *parser) array() {
	name, elem := p.name(), p.typeName()
	if p.arrays[name] != nil {
		p.fail("array %s is declared twice", name)
	}
	memory := name
	if p.accept("in") {
		memory = p.name()
	}
	p.arrays[name] = &ir.Array{Name: ownName(name), Elem: elem, Memory: p.memory(memory), Header: p.accept("header")}
}

func (p *parser) typeName() ir.Type {
	word := p.next()
	for t := ir.Bool; t < ir.Version; t++ {
		if t.String() == word {
			return t
		}
	}
	p.fail("expected a type, found %s", word)
	return 0
}

// outline reads the head of a function and skips the rest.
func (p *parser) outline() (name string, f *outline) {
	kind := ir.Kind(p.oneOf(kindNames, "a declaration"))
	name = p.name()
	var head ir.Stmt
	p.attributes(&head)
	f = &outline{Func: &ir.Func{Name: ownName(name), Kind: kind, Pos: head.Pos}, params: p.at}
	for depth := 0; ; {
		switch p.next() {
		case endOfText:
			p.fail("function %s does not end", name)
		case "{":
			depth++
		case "}":
			if depth--; depth <= 0 {
				return name, f
			}
		}
	}
}

func (p *parser) complete(f *outline) {
	if !f.started {
		f.started = true
		body := &parser{scanner: scanner{p.tokens, f.params}, declared: p.declared}
		f.Body = body.block(nil)
	}
}

func (p *parser) callee() *ir.Func {
	name := p.name()
	f := p.funcs[name]
	if f == nil {
		p.fail("undefined function %s", name)
	}
	if p.complete(f); f.Body == nil {
		p.fail("the call of %s is recursive", name)
	}
	return f.Func
}

func (p *parser) block(implied []*ir.Value) *ir.Block {
	p.scopes = append(p.scopes, map[string]*ir.Value{})
	b := &ir.Block{}
	if p.accept("(") && !p.accept(")") {
		b.Params = p.define(p.definitions(), implied)
		p.expect(")")
	}
	p.expect("{")
	for p.skipLines(); p.peek(0) != "}" && p.peek(0) != "yield"; p.skipLines() {
		b.Stmts = append(b.Stmts, p.stmt())
	}
	if p.accept("yield") {
		var yield ir.Stmt
		p.operands(&yield)
		b.Yield = yield.Args
		p.skipLines()
	}
	p.expect("}")
	p.scopes = p.scopes[:len(p.scopes)-1]
	return b
}

func (p *parser) stmt() *ir.Stmt {
	var results []definition
	if after := p.peek(1); after == "=" || after == "," || after == ":" {
		results = p.definitions()
		p.expect("=")
	}
	s := &ir.Stmt{Op: p.op()}
	if s.Op == ir.Call || s.Op == ir.Try {
		s.Callee = p.callee()
	}
	p.operands(s)
	if text := p.quoted(); s.Op == ir.Assume {
		s.Need = new(ir.Needs(ir.Premise, text))
	} else {
		s.Text = text
	}
	p.attributes(s)
	for k, label := range blockLabels(s.Op) {
		if label == "terms" && p.peek(0) != label { // few loops have them
			break
		}
		if label != "" {
			p.expect(label)
		}
		s.Blocks = append(s.Blocks, p.block(impliedParams(s, k)))
	}
	s.Results = p.define(results, impliedResults(s))
	for _, v := range s.Results {
		v.Def = s
	}
	if p.peek(0) != "}" {
		p.expect(endOfLine)
	}
	return s
}

func (p *parser) op() ir.Op {
	word := p.next()
	for op := ir.Add; op <= ir.Commit; op++ {
		if op.String() == word {
			return op
		}
	}
	p.fail("expected an operation, found %s", word)
	return 0
}

func (p *parser) attributes(s *ir.Stmt) {
	if !p.accept("[") {
		return
	}
	for !p.accept("]") {
		switch {
		case p.peek(1) == ":":
			s.Pos.File = ownName(p.name())
			p.expect(":")
			s.Pos.Line = p.integer()
			p.expect(":")
			s.Pos.Col = p.integer()
		case p.accept("fold"):
			p.expect("=")
			s.Fold = p.op()
		case p.accept("size"):
			p.expect("=")
			s.Size = int64(p.integer())
		default:
			s.Flags |= 1 << p.oneOf(flagNames, "an attribute")
		}
	}
}

// A definition is a value that is not yet in scope, and may lack its type.
type definition struct {
	name  string
	value *ir.Value
}

func (p *parser) definitions() (list []definition) {
	for more := true; more; more = p.accept(",") {
		name := p.name()
		v := &ir.Value{Name: ownName(name)}
		switch {
		case !p.accept(":"):
		case p.accept("local"):
			v.Type, v.Local = ir.Ptr, p.local()
		case p.accept("@"):
			array := p.name()
			if v.Type, v.Array = ir.Version, p.arrays[array]; v.Array == nil {
				p.fail("undefined array %s", array)
			}
		default:
			v.Type = p.typeName()
		}
		list = append(list, definition{name, v})
	}
	return list
}

func (p *parser) local() *ir.Local {
	p.expect("(")
	local := ir.Local{Memory: p.memory(p.name())}
	p.expect(",")
	local.Size = int64(p.integer())
	p.expect(")")
	if p.locals[local] == nil {
		p.locals[local] = &local
	}
	return p.locals[local]
}

func (p *parser) define(list []definition, implied []*ir.Value) (values []*ir.Value) {
	for i, d := range list {
		if d.value.Type == 0 {
			if i >= len(implied) {
				p.fail("cannot tell the type of %s", d.name)
			}
			d.value.Type, d.value.Array = implied[i].Type, implied[i].Array
		}
		p.scopes[len(p.scopes)-1][d.name] = d.value
		values = append(values, d.value)
	}
	return values
}

func (p *parser) operands(s *ir.Stmt) {
	var untyped []string
	more := nameToken.MatchString(p.peek(0)) || numberToken.MatchString(p.peek(0))
	for ; more; more = p.accept(",") {
		untyped = append(untyped, p.peek(0))
		s.Args = append(s.Args, p.operand())
	}
	for i, v := range s.Args {
		if v == nil {
			s.Args[i] = p.number(untyped[i], cmp.Or(demandedType(s, i), spelledType(untyped[i])))
		}
	}
}

// operand returns nil for a number without a type.
func (p *parser) operand() *ir.Value {
	switch {
	case p.accept("true"):
		return ir.True
	case p.accept("false"):
		return ir.False
	case numberToken.MatchString(p.peek(0)):
		if text := p.next(); p.accept(":") {
			return p.number(text, p.typeName())
		}
		return nil
	}
	name := p.name()
	for _, scope := range slices.Backward(p.scopes) {
		if v := scope[name]; v != nil {
			return v
		}
	}
	p.fail("undefined value %s", name)
	return nil
}
