package ir

// A Subst maps values to their replacements.
type Subst map[*Value]*Value

// Of returns the replacement for v, following chains, or v itself.
func (m Subst) Of(v *Value) *Value {
	for {
		next, ok := m[v]
		if !ok || next == v {
			return v
		}
		v = next
	}
}

// Each returns the replacement for each value, in a new slice.
func (m Subst) Each(values []*Value) []*Value {
	replaced := make([]*Value, len(values))
	for i, v := range values {
		replaced[i] = m.Of(v)
	}
	return replaced
}

// Bind replaces each of olds by its counterpart in news.
func (m Subst) Bind(olds, news []*Value) {
	for i, old := range olds {
		m[old] = news[i]
	}
}

// Apply replaces every use in b.
func (m Subst) Apply(b *Block) {
	for use := range b.Uses() {
		*use = m.Of(*use)
	}
}

// CloneStmt copies s with m applied, and adds the values that the copy defines to m.
func (m Subst) CloneStmt(s *Stmt) *Stmt {
	clone := *s
	clone.Args, clone.Results, clone.Blocks = m.Each(s.Args), nil, nil
	for _, b := range s.Blocks {
		clone.Blocks = append(clone.Blocks, m.CloneBlock(b))
	}
	for _, v := range s.Results {
		m[v] = clone.AddResult(v)
	}
	return &clone
}

// CloneBlock copies b with m applied, and adds the values that the copy defines to m.
func (m Subst) CloneBlock(b *Block) *Block {
	clone := &Block{Params: Likes(b.Params)}
	m.Bind(b.Params, clone.Params)
	for _, s := range b.Stmts {
		clone.Stmts = append(clone.Stmts, m.CloneStmt(s))
	}
	clone.Yield = m.Each(b.Yield)
	return clone
}

// Clone copies the program's functions. Arrays and memories are shared with the original.
func (p *Program) Clone() *Program {
	clone := *p
	clone.Funcs, clone.Remarks = nil, append([]Remark(nil), p.Remarks...)
	clones := map[*Func]*Func{}
	for _, f := range p.Funcs {
		copied := *f
		copied.Body = Subst{}.CloneBlock(f.Body)
		clones[f] = &copied
		clone.Funcs = append(clone.Funcs, &copied)
	}
	for _, f := range clone.Funcs {
		for s := range f.Body.All() {
			if s.Op == Call {
				s.Callee = clones[s.Callee]
			}
		}
	}
	return &clone
}
