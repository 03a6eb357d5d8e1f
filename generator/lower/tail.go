package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A tail is a region that runs from some statement of a function's body to its end. Since nothing follows, it can
// declare variables, assign slices and return. It writes the function's results through pointers.

// Tail lowers the longest tail of decl that it can, from no earlier than the given statement, and returns the index of
// its first. The region is nil unless the tail allocates, uses a combinator, returns from a loop or swaps slices in one:
// otherwise its loops do as well on their own. The refusals are the statements before it that keep combinators from
// being compiled.
func Tail(source *Source, decl *ast.FuncDecl, exact bool, from int) (region *Region, start int, refusals []ir.Remark) {
	region, start, last, refusals := longestTail(source, decl, exact, from)
	if region == nil || !last.allocates && !last.returnsFromLoop && !last.combines && !last.needsWhole {
		return nil, 0, refusals
	}
	return region, start, refusals
}

// LongestTail is like [Tail], whatever the tail does. On a GPU any gains, by keeping its data there between loops.
func LongestTail(source *Source, decl *ast.FuncDecl, exact bool) (region *Region, start int) {
	region, start, _, _ = longestTail(source, decl, exact, 0)
	return region, start
}

func longestTail(source *Source, decl *ast.FuncDecl, exact bool, from int) (region *Region, start int, last *lowerer, refusals []ir.Remark) {
	list := decl.Body.List
	var err error
	for start = from; start < len(list); {
		region, err = lowerRegion(source, Site{Decl: decl, Exact: exact}, list[start:], func(l *lowerer) {
			last = l
			l.tail(decl, list[start:])
		})
		if err == nil {
			return region, start, last, refusals
		}
		failed := max(start, slices.Index(list, last.outermost))
		if last.combines {
			refusals = append(refusals, ir.Remark{Pos: source.Position(list[failed].Pos()), Text: err.Error()})
		}
		start = failed + 1
	}
	return nil, 0, nil, refusals
}

func (l *lowerer) tail(decl *ast.FuncDecl, list []ast.Stmt) {
	l.outside.isTail = true
	var results []*resultPlace
	for v := range l.Info.Defs[decl.Name].(*types.Func).Signature().Results().Variables() {
		p := &resultPlace{variable: v, typ: l.resolve(v.Type()), words: map[int64]*cell{}}
		results, l.frame.results = append(results, p), append(l.frame.results, p)
		if len(list) == len(decl.Body.List) {
			l.declare(v, zeroOf(p.typ)) // nothing can have assigned it yet
		}
	}
	l.withTarget(returnJump, nil, func() { l.statements(list) })
	for k, p := range results {
		p.write(l, k)
	}
}

// returnStmt lowers a return from an inlined function, or from a tail.
func (l *lowerer) returnStmt(s *ast.ReturnStmt) {
	l.jump(returnJump, nil)
	values := l.rightSides(s.Results)
	for k, p := range l.frame.results {
		result, fromTail := p.(*resultPlace)
		if fromTail {
			l.returnsFromLoop = l.returnsFromLoop || l.scope.innermostLoop() != nil
		}
		if fromTail && l.frame.iterators > 0 && l.outside.isExposed(result.variable) {
			l.decline("the result", "may yet be changed by the function that the loop ranges over")
		}
		if fromTail && len(s.Results) == len(l.frame.results) && l.Info.Types[s.Results[k]].IsNil() {
			p.store(l, zeroOf(result.typ))
		} else if s.Results != nil {
			p.store(l, values[k])
		} else if fromTail {
			p.store(l, l.variable(result.variable).load(l))
		}
	}
}

// A resultPlace is a result of the function whose tail is the region. It holds the words to write, by offset, and
// leaves the others zero.
type resultPlace struct {
	variable *types.Var
	typ      types.Type
	words    map[int64]*cell
	offsets  []int64
}

func (p *resultPlace) load(*lowerer) value { return opaque{} }

func (p *resultPlace) store(l *lowerer, v value) { p.set(l, p.typ, v, 0) }

func (p *resultPlace) set(l *lowerer, t types.Type, v value, offset int64) {
	l.requirePortable(t)
	var words []*ir.Value
	r, isReference := v.(reference)
	parts, isAggregate := v.(aggregate)
	switch s, isScalar := v.(scalar); {
	case isReference && referent(t) != nil:
		words = l.header(r, t)
		if r.memory != nil {
			l.outside.returned = append(l.outside.returned, r.memory)
		}
	case isScalar && isPlain(t):
		words = []*ir.Value{s.Value}
	case isAggregate && !types.IsInterface(t):
		partTypes, _ := partTypes(t)
		for k, part := range parts {
			p.set(l, partTypes[k], part, offset+l.partOffset(t, k))
		}
	case !isZero(v) || types.IsInterface(t) && !isNilInterface(v):
		l.decline("the result", "is of a kind that is not compiled")
	}
	for k, word := range words {
		at := offset + 8*int64(k)
		if p.words[at] == nil {
			p.words[at], p.offsets = l.scope.root().declare("result", ir.Zero(word.Type)), append(p.offsets, at)
		}
		l.scope.write(p.words[at], word)
	}
}

// write stores the kth result through its pointer.
func (p *resultPlace) write(l *lowerer, k int) {
	data := &ir.Value{Type: ir.Ptr, Name: "result"}
	l.outside.input(Operand{Var: p.variable, Address: true, Result: k + 1}, data)
	m := l.memoryAt(fmt.Sprint("result ", k), "result", false)
	l.outside.returned = append(l.outside.returned, m)
	for _, at := range p.offsets {
		memoryPlace{target{m, at, l.sizeOf(p.typ)}, nil, data, ir.Int64(1), ir.Int64(at), "result"}.storeScalar(l, l.scope.read(p.words[at]))
	}
}
