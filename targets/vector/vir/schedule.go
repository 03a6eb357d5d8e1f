package vir

import "slices"

// Schedule reorders straight-line code so that it needs fewer vector and predicate registers.
//
// Interleaved code does each step for every vector before the next step, which keeps many chains in flight and as
// many values alive. Schedule keeps that order while fewer values than the limits are alive. Beyond that it prefers
// instructions that end the lives of values, which finishes one chain before it starts another.
func (f *Func) Schedule(vectors, predicates int) {
	var runs []run
	end := len(f.Code)
	at := end
	var liveOut Set
	f.Live(func(in *Instr, after Set) {
		at--
		if in.Op.IsControl() {
			if liveOut != nil {
				runs = append(runs, run{f.Code[at+1 : end], liveOut})
			}
			end, liveOut = at, nil
		} else if liveOut == nil {
			liveOut = slices.Clone(after)
		}
	})
	for _, r := range runs {
		f.schedule(r, vectors, predicates)
	}
}

// A run is code with no jump into it or out of it.
type run struct {
	code    []*Instr
	liveOut Set
}

// A task is an instruction to be scheduled.
type task struct {
	*Instr
	number   int // in the original order
	waits    int // for this many tasks
	next     []*task
	operands []*lifetime
	result   *lifetime
}

// A lifetime is one value of a register.
type lifetime struct {
	class    Class
	writer   *task // nil if it comes from before the run
	readers  []*task
	unread   int
	outlives bool // it is needed after the run
}

func (t *task) follow(earlier ...*task) {
	for _, e := range earlier {
		if e != nil && e != t {
			e.next = append(e.next, t)
			t.waits++
		}
	}
}

// growth is the change that running t makes to the number of live values of each class.
func (t *task) growth() (change [Classes]int) {
	if t.result != nil {
		change[t.result.class]++
	}
	for _, x := range t.operands {
		if x.unread == 1 && !x.outlives {
			change[x.class]--
		}
	}
	return change
}

// tasks links the instructions of a run by the registers and memory that they share. It counts the values that
// come from before the run and end in it; those that pass through are as good in memory.
func (f *Func) tasks(r run) (tasks []*task, live [Classes]int) {
	current := map[Reg]*lifetime{}
	var inherited []*lifetime
	var store *task
	var loads []*task
	for i, in := range r.code {
		t := &task{Instr: in, number: i}
		for use := range in.Uses() {
			if current[*use] == nil {
				current[*use] = &lifetime{class: f.Class(*use), outlives: r.liveOut.Has(*use)}
				inherited = append(inherited, current[*use])
			}
			if x := current[*use]; !slices.Contains(t.operands, x) {
				t.follow(x.writer)
				t.operands, x.readers = append(t.operands, x), append(x.readers, t)
				x.unread++
			}
		}
		if old := current[in.Dst]; old != nil {
			t.follow(old.writer)
			t.follow(old.readers...)
			old.outlives = false
		}
		if in.Dst != 0 {
			t.result = &lifetime{class: f.Class(in.Dst), writer: t, outlives: r.liveOut.Has(in.Dst)}
			current[in.Dst] = t.result
		}
		if in.Op.HasEffect() {
			t.follow(store)
			t.follow(loads...)
			store, loads = t, nil
		} else if !in.Op.IsPure() && in.Op != Move {
			t.follow(store)
			loads = append(loads, t)
		}
		tasks = append(tasks, t)
	}
	for _, x := range inherited {
		if !x.outlives {
			live[x.class]++
		}
	}
	return tasks, live
}

func (f *Func) schedule(r run, vectors, predicates int) {
	tasks, live := f.tasks(r)
	ready := slices.DeleteFunc(tasks, func(t *task) bool { return t.waits > 0 })
	cost := func(t *task) int {
		if live[Vector] < vectors && live[Predicate] < predicates {
			return t.number
		}
		change := t.growth()
		return (change[Scalar]+change[Vector]+change[Predicate])*len(r.code) + t.number
	}
	for i := range r.code {
		t := slices.MinFunc(ready, func(a, b *task) int { return cost(a) - cost(b) })
		r.code[i] = t.Instr
		for class, change := range t.growth() {
			live[class] += change
		}
		for _, x := range t.operands {
			x.unread--
		}
		ready = slices.DeleteFunc(ready, func(u *task) bool { return u == t })
		for _, u := range t.next {
			if u.waits--; u.waits == 0 {
				ready = append(ready, u)
			}
		}
	}
}
