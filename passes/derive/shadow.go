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
	lengths  map[*ir.Value]*ir.Value // for each length of a row, the one that stands beside the shadow of its pointer
	params   []Shadow
}

// mirror repeats, for the shadows, all that the function does with pointers into active memory.
func mirror(a *analysis, prefix string) *shadows {
	sh := &shadows{a: a, prefix: prefix, shadowed: map[*space]bool{}, pointers: map[*ir.Value]*ir.Value{}, arrays: map[*ir.Array]*ir.Array{}, lengths: map[*ir.Value]*ir.Value{}}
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

// chooseArrays gives shadows to the active arrays, and to those that slices of them are loaded from.
func (sh *shadows) chooseArrays() {
	a, memories := sh.a, map[*ir.Memory]*ir.Memory{}
	lengths := map[*ir.Array]*space{}
	for s := range a.body.All() {
		if isRow(s) {
			lengths[arrayOf(s.Args[1].Def)] = a.ofPointer(s.Result())
		}
	}
	for known := -1; known < len(sh.arrays); {
		known = len(sh.arrays)
		for _, array := range a.arrays {
			leads := sh.shadowed[a.ofContents(array)] && a.isLoaded[array]
			if sh.arrays[array] != nil || !a.isActive(array) && !leads && !sh.shadowed[lengths[array]] {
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

// isRow reports whether s is the Window of one row of a table. Guards look for its length beside its pointer.
func isRow(s *ir.Stmt) bool {
	return s.Op == ir.Window && s.Args[0].Op() == ir.Load && s.Args[1].Op() == ir.Load &&
		s.Args[0].Arg(1) == s.Args[1].Arg(1) && !s.Args[0].Arg(2).IsConst()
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
		case s.IsAccess() && !arrayOf(s).Elem.IsFloat() && sh.arrays[arrayOf(s)] != nil:
			sh.header(b, s)
		case sh.needsShadow(s.Result()):
			shadow := sh.define(s.Result(), b.Copy(s))
			for k, arg := range s.Args {
				shadow.Def.Args[k] = sh.of(arg)
			}
			if shadow.Def.Flags &^= ir.Uninit; isRow(s) {
				shadow.Def.Args[1] = sh.lengths[s.Args[1]]
			}
		}
	}
}

// header repeats an access to a word of a slice's header.
func (sh *shadows) header(b *ir.Builder, s *ir.Stmt) {
	array, base, text := sh.arrays[arrayOf(s)], sh.of(s.Args[1]), prefixed(sh.prefix, s.Text)
	switch {
	case s.Op == ir.Store:
		store(b, array, base, s.Args[2], sh.of(s.Args[3]), text)
	case array.Elem == ir.Ptr:
		sh.define(s.Result(), load(b, array, base, s.Args[2], text))
	default:
		sh.lengths[s.Result()] = load(b, array, base, s.Args[2], text)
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

// yield makes the function yield the shadows of what some parameters reach, so that the stores to them live. So must
// those to any shadow that may be read under another name.
func (sh *shadows) yield(params []int) {
	body := sh.a.body
	written := (&ir.Stmt{Blocks: []*ir.Block{body}}).Writes()
	wanted := sh.a.reachable(sh.a.params(params))
	for _, array := range sh.a.arrays {
		if slices.Contains(written, sh.arrays[array]) && (slices.Contains(wanted, array) || !array.Memory.Alone) {
			body.Yield = append(body.Yield, anyVersion(sh.arrays[array]))
		}
	}
}
