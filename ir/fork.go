package ir

// Fork is like [Program.Clone], but the region gets arrays and memories of its own, since passes record in them what
// its guard must test.
func (p *Program) Fork() *Program {
	fork := p.Clone()
	ownMemories(fork.Region())
	return fork
}

func ownMemories(f *Func) {
	memories, arrays := map[*Memory]*Memory{}, map[*Array]*Array{}
	memoryFor := func(m *Memory) *Memory {
		if memories[m] == nil {
			memories[m] = new(*m)
		}
		return memories[m]
	}
	own := func(values []*Value) {
		for _, v := range values {
			if v.Local != nil {
				v.Local = &Local{Memory: memoryFor(v.Local.Memory), Size: v.Local.Size}
			}
			if v.Array == nil {
				continue
			}
			if arrays[v.Array] == nil {
				arrays[v.Array] = new(*v.Array)
				arrays[v.Array].Memory = memoryFor(v.Array.Memory)
			}
			v.Array = arrays[v.Array]
		}
	}
	for s := range (&Stmt{Blocks: []*Block{f.Body}}).All() {
		own(s.Results)
		for _, b := range s.Blocks {
			own(b.Params)
		}
	}
}
