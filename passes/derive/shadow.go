package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// shadows are the memory that holds derivatives.
type shadows struct {
	a      *analysis
	prefix string // of their names

	shadowed map[*space]bool
	pointers map[*ir.Value]*ir.Value
	arrays   map[*ir.Array]*ir.Array
	params   []Shadow
}

// mirror repeats, for the shadows, all that the function does with pointers into active memory.
func mirror(a *analysis, prefix string) *shadows {
	sh := &shadows{a: a, prefix: prefix, shadowed: map[*space]bool{}, pointers: map[*ir.Value]*ir.Value{}, arrays: map[*ir.Array]*ir.Array{}}
	sh.chooseArrays()
	for k, param := range a.body.Params {
		if sh.needsShadow(param) {
			sh.params = append(sh.params, Shadow{k, len(a.body.Params)})
			a.body.Params = append(a.body.Params, sh.define(param, param.Like()))
		}
	}
	sh.block(a.body)
	a.tree = newTree(a.body)
	return sh
}

// chooseArrays gives shadows to the active arrays, and to those that pointers to them are loaded from.
func (sh *shadows) chooseArrays() {
	a, memories := sh.a, map[*ir.Memory]*ir.Memory{}
	loaded := (&ir.Stmt{Blocks: []*ir.Block{a.body}}).Reads()
	for known := -1; known < len(sh.arrays); {
		known = len(sh.arrays)
		for _, array := range a.arrays {
			if sh.arrays[array] != nil || !a.isActive(array) && !(sh.shadowed[a.ofContents(array)] && slices.Contains(loaded, array)) {
				continue
			}
			if m := array.Memory; memories[m] == nil {
				memories[m] = &ir.Memory{Name: prefixed(sh.prefix, m.Name), Layout: m.Layout, Fresh: m.Fresh, Alone: m.Alone, Apart: m.Apart}
			}
			shadow := &ir.Array{Name: prefixed(sh.prefix, array.Name), Elem: array.Elem, Memory: memories[array.Memory], Header: array.Header}
			sh.arrays[array], sh.shadowed[a.ofArray(array)], a.memories[shadow.Memory] = shadow, true, a.ofArray(array)
		}
	}
}

func (sh *shadows) needsShadow(v *ir.Value) bool {
	return isPointer(v) && sh.shadowed[sh.a.ofPointer(v)]
}

// define makes shadow that of p. It lives where p does.
func (sh *shadows) define(p, shadow *ir.Value) *ir.Value {
	shadow.Name, shadow.Local = prefixed(sh.prefix, p.Name), nil
	sh.pointers[p], sh.a.pointers[shadow] = shadow, sh.a.ofPointer(p)
	return shadow
}

// of returns the shadow of a pointer, and any other value as it is.
func (sh *shadows) of(v *ir.Value) *ir.Value {
	if isPointer(v) {
		return sh.pointers[v]
	}
	return v
}

func (sh *shadows) block(block *ir.Block) {
	stmts := block.Stmts
	block.Stmts = nil
	for _, s := range stmts {
		b := &ir.Builder{Block: block, Pos: s.Pos}
		b.Append(s)
		switch {
		case len(s.Blocks) > 0:
			double(s, sh.needsShadow, sh.of, sh.define, sh.block)
		case s.IsAccess() && arrayOf(s).Elem == ir.Ptr && sh.arrays[arrayOf(s)] != nil:
			array, text := sh.arrays[arrayOf(s)], prefixed(sh.prefix, s.Text)
			if s.Op == ir.Load {
				sh.define(s.Result(), load(b, array, sh.of(s.Args[1]), s.Args[2], text))
			} else {
				store(b, array, sh.of(s.Args[1]), s.Args[2], sh.of(s.Args[3]), text)
			}
		case sh.needsShadow(s.Result()):
			shadow := sh.define(s.Result(), b.Copy(s))
			for k, arg := range s.Args {
				shadow.Def.Args[k] = sh.of(arg)
			}
			shadow.Def.Flags &^= ir.Uninit
		}
	}
}

// double gives a twin to each chosen result of a branch or loop. twinOf finds the twin of a value, define records
// one, and fill makes those of a block.
func double(s *ir.Stmt, chosen func(*ir.Value) bool, twinOf func(*ir.Value) *ir.Value,
	define func(v, twin *ir.Value) *ir.Value, fill func(*ir.Block)) {
	var slots []int
	first := len(s.Results)
	for k, result := range s.Results {
		switch {
		case s.Op == ir.If && chosen(result):
			slots = append(slots, k)
			define(result, s.AddResult(result))
		case s.Op != ir.If && chosen(s.Carried()[k]):
			slots = append(slots, k)
			param, last := s.Carry(twinOf(s.Inits()[k]))
			define(s.Carried()[k], param)
			define(result, last)
			if s.Op == ir.While {
				define(s.Test().Params[k], s.Test().Params[len(s.Results)-1])
			}
		}
	}
	for _, b := range s.Blocks {
		fill(b)
	}
	for j, k := range slots {
		if s.Op != ir.If {
			s.Nexts()[first+j] = twinOf(s.Nexts()[k])
			continue
		}
		for _, arm := range s.Blocks {
			arm.Yield = append(arm.Yield, twinOf(arm.Yield[k]))
		}
	}
}

// yield makes the function yield the shadows of what some parameters reach, so that the stores to them live.
func (sh *shadows) yield(params []int) {
	body := sh.a.body
	written := (&ir.Stmt{Blocks: []*ir.Block{body}}).Writes()
	for _, array := range sh.a.reachable(sh.a.params(params)) {
		if slices.Contains(written, sh.arrays[array]) {
			body.Yield = append(body.Yield, anyVersion(sh.arrays[array]))
		}
	}
}
