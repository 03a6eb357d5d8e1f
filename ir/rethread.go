package ir

import "slices"

// Rethread rebuilds the array versions of f, which must make no call that takes one. So a pass may add, move and
// remove accesses, naming any version of the right array in each, and then put things right in one step.
//
// It adds parameters for arrays that have none, and f yields the last versions of those that it yielded before.
func Rethread(f *Func) {
	t := threader{current: map[*Array]*Value{}}
	for _, v := range f.Body.Params {
		if v.Type == Version {
			t.current[v.Array] = v
		}
	}
	for s := range f.Body.All() {
		if s.IsAccess() && t.current[s.Args[0].Array] == nil {
			param := s.Args[0].Like()
			f.Body.Params, t.current[param.Array] = append(f.Body.Params, param), param
		}
	}
	t.block(f.Body)
	for k, v := range f.Body.Yield {
		if v.Type == Version {
			f.Body.Yield[k] = t.current[v.Array]
		}
	}
}

type threader struct{ current map[*Array]*Value }

func (t threader) block(b *Block) {
	for _, s := range b.Stmts {
		switch {
		case s.IsAccess():
			array := s.Args[0].Array
			if s.Args[0] = t.current[array]; s.Op == Store {
				s.Results = nil
				t.current[array] = s.AddResult(s.Args[0])
			}
		case s.Op == If || s.Op.IsLoop():
			t.control(s)
		case s.Op == Launch:
			t.launch(s)
		}
	}
}

func (t threader) launch(s *Stmt) {
	kernel := s.Blocks[0]
	t.block(kernel)
	s.Results, kernel.Yield = nil, nil
	for _, array := range s.Writes() {
		kernel.Yield = append(kernel.Yield, t.current[array])
		t.current[array] = s.AddResult(t.current[array])
	}
}

func (t threader) control(s *Stmt) {
	for k, v := range slices.Backward(s.Results) {
		if v.Type == Version {
			s.DropResult(k)
		}
	}
	written := s.Writes()
	before := make([]*Value, len(written))
	for k, array := range written {
		before[k] = t.current[array]
	}
	through := func(b *Block, versions []*Value) {
		for k, array := range written {
			t.current[array] = versions[k]
		}
		t.block(b)
	}
	if s.Op == If {
		for _, arm := range s.Blocks {
			through(arm, before)
			for _, array := range written {
				arm.Yield = append(arm.Yield, t.current[array])
			}
		}
		for k, array := range written {
			t.current[array] = s.AddResult(before[k])
		}
		return
	}
	first := len(s.Results)
	for _, v := range before {
		s.Carry(v)
	}
	if s.Op == While {
		through(s.Test(), s.Test().Params[first:])
	}
	through(s.Body(), s.Carried()[first:])
	for k, array := range written {
		s.Nexts()[first+k], t.current[array] = t.current[array], s.Results[first+k]
	}
}

// Writes returns the arrays that s stores to, at any depth, in order of appearance.
func (s *Stmt) Writes() []*Array { return s.arrays(Store) }

// Reads returns the arrays that s loads from, likewise.
func (s *Stmt) Reads() []*Array { return s.arrays(Load) }

func (s *Stmt) arrays(op Op) (arrays []*Array) {
	for inner := range s.All() {
		if inner.Op == op && !slices.Contains(arrays, inner.Args[0].Array) {
			arrays = append(arrays, inner.Args[0].Array)
		}
	}
	return arrays
}

// MayMeet reports whether some array of xs is, or is a twin of, some array of ys.
func MayMeet(xs, ys []*Array) bool {
	return slices.ContainsFunc(xs, func(x *Array) bool {
		return slices.ContainsFunc(ys, func(y *Array) bool { return x == y || Twins(x, y) })
	})
}
