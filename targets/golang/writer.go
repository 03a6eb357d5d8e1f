package golang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// maxInlined is the most operations that one Go expression holds.
const maxInlined = 8

// A writer writes one function.
type writer struct {
	out      strings.Builder
	after    strings.Builder // declarations that follow the function
	function string
	pos      ir.Pos
	names    names
	packages map[string]bool
	text     map[*ir.Value]string // the Go name of each value that has one
	uses     map[*ir.Value]int
	inlined  map[*ir.Value]bool // the values that are written where they are used
	scratch  scratchPlan
	gpu      *transaction // nil but in a region for a GPU
}

func newWriter(f *ir.Func) *writer {
	w := &writer{
		function: f.Name, pos: f.Pos, names: newNames(), scratch: planScratch(f), packages: map[string]bool{},
		text: map[*ir.Value]string{}, uses: map[*ir.Value]int{}, inlined: map[*ir.Value]bool{},
	}
	for s := range f.Body.All() {
		if s.Callee != nil {
			w.names[s.Callee.Name] = 1
		}
		if s.Op == ir.Begin {
			w.gpu = &transaction{f: f}
			w.names["gpu"], w.names["cuda"], w.names["scope"] = 1, 1, 1
		}
	}
	w.countUses(f.Body)
	return w
}

// countUses counts the uses that appear in Go, where a kernel's Screma is a plain loop.
func (w *writer) countUses(b *ir.Block) {
	for _, v := range b.Yield {
		w.uses[v]++
	}
	for _, s := range slices.Backward(b.Stmts) {
		if s.Speculable() && w.uses[s.Result()] == 0 {
			continue
		}
		for _, v := range s.Args {
			w.uses[v]++
		}
		if s.Op == ir.Check { // its result is another name for its operand
			w.uses[s.Args[1]] += w.uses[s.Result()] - 1
		}
		if s.Op == ir.Launch {
			w.uses[s.Args[1]]-- // the width is among the kernel's parameters
			for _, v := range grid.Params(s) {
				w.uses[v]++
			}
			continue
		}
		for k, inner := range s.Blocks {
			if k == 0 || s.Op != ir.Screma {
				w.countUses(inner)
			}
		}
	}
}

func (w *writer) decl() Decl { return Decl{w.out.String() + w.after.String(), w.packages} }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.out, format+"\n", args...) }

func (w *writer) comment(format string, args ...any) {
	w.line("// %s", Comment(fmt.Sprintf(format, args...)))
}

func (w *writer) qualified(pkg, name string) string {
	w.packages[pkg] = true
	return pkg + "." + name
}

func (w *writer) typeName(t ir.Type) string {
	if t == ir.Ptr && w.onDevice() {
		return "cuda.Ref"
	} else if t == ir.Ptr {
		return w.qualified("unsafe", "Pointer")
	}
	return t.Go()
}

// name gives v a Go name.
func (w *writer) name(v *ir.Value) string {
	w.text[v] = w.names.fresh(v.Name)
	return w.text[v]
}

func (w *writer) signature(f *ir.Func, name string) {
	var params, results []string
	scalars := ir.Scalars(f.Body.Params)
	for k, v := range scalars {
		if params = append(params, w.name(v)); k+1 == len(scalars) || scalars[k+1].Type != v.Type {
			params[k] += " " + w.typeName(v.Type)
		}
	}
	for _, v := range ir.Scalars(f.Body.Yield) {
		results = append(results, w.typeName(v.Type))
	}
	w.line("func %s(%s) (%s) {", name, strings.Join(params, ", "), strings.Join(results, ", "))
}

// pinLocals moves to the heap the local arrays that a SegOp shares with other goroutines. Done here, it does not
// make them escape in the calls that stay on one core. The returned function copies back those that were written.
func (w *writer) pinLocals(f *ir.Func) (unpin func()) {
	var copies []string
	for _, v := range f.Body.Params {
		if v.Local == nil || !f.Body.Contains(ir.SegOp) {
			continue
		}
		local := w.text[v]
		w.line("%s := %s(%s, %d)", w.name(v), w.qualified("rt", "Pin"), local, v.Local.Size)
		if slices.ContainsFunc(f.Body.Yield, func(r *ir.Value) bool { return r.Array != nil && r.Array.Memory == v.Local.Memory }) {
			copies = append(copies, fmt.Sprintf("rt.Unpin(%s, %s, %d)", local, w.text[v], v.Local.Size))
		}
	}
	return func() {
		for _, line := range copies {
			w.line("%s", line)
		}
	}
}

// chooseInlined finds the unnamed values of b that can be written into the one statement that uses them. A load
// can only if nothing between the two may store.
func (w *writer) chooseInlined(b *ir.Block) {
	type user struct {
		epoch int // how many statements that may store come after the point of use
		size  *int
		yield bool // it assigns the value to a variable, which makes a name of its own needless
	}
	users, epoch := map[*ir.Value]user{}, 0
	for _, v := range b.Yield {
		users[v] = user{epoch, new(0), true}
	}
	for _, s := range slices.Backward(b.Stmts) {
		if !s.Repeatable() && !isExpression(s) || s.Op == ir.Call || s.Op == ir.Alloc || w.scratch.releasedAfter[s] != nil {
			epoch++
		}
		if s.Op == ir.Start || s.Op == ir.Commit { // pointers are written otherwise in between
			clear(users)
		}
		at := user{epoch, new(0), false}
		if isExpression(s) && (s.Op != ir.Load || w.gpu == nil) {
			v := s.Result()
			if u, ok := users[v]; ok && w.uses[v] == 1 && *u.size < maxInlined && (v.Name == "" || s.Op == ir.Load || u.yield) &&
				(s.Op.IsScalar() || u.epoch == epoch) {
				w.inlined[v], at = true, user{u.epoch, u.size, false}
				*u.size++
			}
		}
		for k, v := range s.Args {
			// Go evaluates a loop's limit anew in each iteration.
			if repeated := s.Op.IsCounted() && (k == 1 || s.Op == ir.SegOp) || s.Op == ir.Check && k == 1 || s.Op == ir.Mirror && k == 0; !repeated {
				users[v] = at
			}
		}
	}
}
