package golang

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// A transaction is the state of the writer of a region for a GPU.
type transaction struct {
	f       *ir.Func
	open    bool     // between Start and Commit, where a pointer is a cuda.Ref
	started []string // the lines that follow Start
	done    []string // and Commit
}

// Absent writes a region for a GPU as it is without the tag cuda.
func Absent(f *ir.Func, name string, inputs []Input) Decl {
	w := newWriter(f)
	w.comment("%s needs the tag cuda.", name)
	w.regionSignature(f, name, inputs)
	w.line("return\n}")
	return w.decl()
}

// Module declares the CUDA C of a package, which lies in a file beside it.
func Module(entry, file string) Decl {
	text := fmt.Sprintf("//go:embed %s\nvar source string\n\nvar module = cuda.Module{Name: %q, Source: source}\n", file, entry)
	return Decl{text, map[string]bool{"embed": true, "cuda": true}}
}

// onDevice reports whether the statements being written work on the device's memory.
func (w *writer) onDevice() bool { return w.gpu != nil && w.gpu.open }

// deviceStmt writes s and reports true, if that differs in a region for a GPU.
func (w *writer) deviceStmt(s *ir.Stmt) bool {
	switch t := w.gpu; {
	case s.Op == ir.Begin:
		w.line("gpu := cuda.Begin(scope, %q, %s)\nif gpu == nil {\nreturn\n}\ndefer gpu.End()", t.f.Pos.String(), w.operand(s.Args[0]).text)
	case s.Op == ir.Mirror:
		w.mirror(s)
	case s.Op == ir.MirrorRows:
		w.line("gpu.MapRows(%s, %d, %s)", strings.Join(w.operands(s.Args[:6]), ", "), s.Size, w.access(s.Args[6]))
	case s.Op == ir.Start:
		if s.Args[0] != ir.Zero(ir.I64) {
			w.line("gpu.Expect(%s)", w.operand(s.Args[0]).text)
		}
		w.line("if !gpu.Start() {\nreturn\n}%s", strings.Join(t.started, ""))
		t.open = true
	case s.Op == ir.Launch:
		w.launch(s)
	case s.Op == ir.Trim:
		w.line("%s.Trim(%s)", w.operand(s.Args[0]).text, w.bytes(s.Args[1], s.Size).text)
	case s.Op == ir.Export:
		w.line("%[2]s := gpu.ToHost(%[1]s)", w.operand(s.Args[0]).text, w.name(s.Result()))
	case s.Op == ir.Commit:
		w.line("if !gpu.Commit() {\nreturn\n}%s", strings.Join(t.done, ""))
		t.open = false
	case s.Op == ir.Load && t.open && w.uses[s.Result()] > 0:
		w.deviceLoad(s)
	default:
		return false
	}
	return true
}

// mirror maps the memory at a pointer. A local array is copied first, so that it escapes only if the GPU is tried.
func (w *writer) mirror(s *ir.Stmt) {
	t, p := w.gpu, s.Args[0]
	host := w.operand(p).text
	if p.Local != nil {
		pinned := w.names.fresh("pinned " + p.Name)
		w.line("%s := %s(%s, %d)", pinned, w.qualified("rt", "Pin"), host, p.Local.Size)
		if s.Args[3] != ir.Int(ir.I64, int64(ir.ReadOnly)) {
			t.done = append(t.done, fmt.Sprintf("\nrt.Unpin(%s, %s, %d)", host, pinned, p.Local.Size))
		}
		host = pinned
	}
	mapping := w.names.fresh(p.Name + " mapping")
	w.line("%s := gpu.Map(%s, %s, %s)", mapping, host, strings.Join(w.operands(s.Args[1:3]), ", "), w.access(s.Args[3]))
	w.text[s.Result()] = w.names.fresh(p.Name + " ref")
	t.started = append(t.started, fmt.Sprintf("\n%s := gpu.Ref(%s, %s)", w.text[s.Result()], host, mapping))
}

var accessNames = [...]string{ir.ReadOnly: "Read", ir.WriteOnly: "Write", ir.Updated: "Update", ir.Partial: "Partial"}

func (w *writer) access(v *ir.Value) string {
	if v.IsConst() {
		return "cuda." + accessNames[v.Int()]
	}
	return "cuda.Access(" + w.operand(v).text + ")"
}

// effect names the cuda.Effect of a launch.
func effect(f *ir.Func, launch *ir.Stmt) string {
	switch {
	case !slices.ContainsFunc(launch.Writes(), func(a *ir.Array) bool { return !a.Memory.Cell }):
		return "Private"
	case grid.MayFail(f) || slices.ContainsFunc(following(f.Body, launch), mayRefuse):
		return "Revocable"
	}
	return "Final"
}

// following lists the statements of a block that may run after one that it holds.
func following(b *ir.Block, launch *ir.Stmt) []*ir.Stmt {
	for k, s := range b.Stmts {
		if s == launch {
			return b.Stmts[k+1:]
		}
		for _, inner := range s.Blocks {
			if !slices.Contains(slices.Collect(inner.All()), launch) {
				continue
			}
			if s.Op.IsLoop() {
				return b.Stmts[k:]
			}
			return slices.Concat(following(inner, launch), b.Stmts[k+1:])
		}
	}
	return nil
}

// mayRefuse reports whether some host code may end a transaction on a device that is sound.
func mayRefuse(s *ir.Stmt) bool {
	switch {
	case s.Op == ir.Launch:
		return grid.HasState(s)
	case s.Op.IsLoop(), slices.Contains([]ir.Op{ir.Check, ir.Assume, ir.Alloc, ir.Export}, s.Op), s.Op == ir.Load && s.Result().Type == ir.Ptr:
		return true
	}
	return slices.ContainsFunc(s.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Stmts, mayRefuse) })
}

func (w *writer) launch(s *ir.Stmt) {
	variable := w.names.fresh(s.Text)
	fmt.Fprintf(&w.after, "\nvar %s = cuda.Kernel{Module: &module, Name: %q, Pos: %q, Effect: cuda.%s}\n", variable, s.Text, s.Pos.String(), effect(w.gpu.f, s))
	method, args := "Each", []string{"&" + variable, w.operand(s.Args[0]).text}
	if grid.HasState(s) {
		loop := grid.Of(s)
		if method, args = "Reduce", append(args, fmt.Sprint(grid.OutcomeSize(loop))); loop.Flags&ir.Prefix != 0 {
			method = "Scan"
		}
	}
	for _, v := range grid.Params(s) {
		if v.Type == ir.Ptr {
			args = append(args, call("gpu.Address", w.operand(v)).text)
		} else {
			args = append(args, call("cuda.Word", w.operand(v)).text)
		}
	}
	if grid.MayFail(w.gpu.f) {
		args = append(args, "gpu.Failure()")
	}
	w.line("gpu.%s(%s)", method, strings.Join(args, ", "))
}

func (w *writer) deviceLoad(s *ir.Stmt) {
	v, at := s.Result(), strings.Join(w.operands(s.Args), ", ")
	switch {
	case v.Type == ir.Ptr:
		w.line("%s := gpu.Pointer(%s)", w.name(v), at)
	case s.Args[0].Array.Header:
		w.line("%s := cuda.Header[%s](%s)", w.name(v), v.Type.Go(), at)
		return
	default:
		w.line("%s := cuda.At[%s](gpu, %s)", w.name(v), v.Type.Go(), at)
	}
	w.leaveIfFailed()
}

func (w *writer) leaveIfFailed() { w.line("if gpu.Failed() {\nreturn\n}") }

// deviceOperation writes s and reports true, if it works on pointers to the device's memory.
func (w *writer) deviceOperation(s *ir.Stmt) (expr, bool) {
	switch x := s.Args[0]; {
	case s.Op == ir.Alloc:
		return w.deviceAlloc(s), true
	case x.Type != ir.Ptr:
		return expr{}, false
	case s.Op == ir.Offset:
		return call(w.operand(x).text+".Offset", w.bytes(s.Args[1], s.Size), w.operand(s.Args[2]), w.operand(s.Args[3])), true
	case s.Op == ir.Span:
		return call(w.qualified("rt", "Span"), call(w.operand(x).text+".Range", w.args(s)[1:]...)), true
	case s.Op == ir.Rows:
		args := append(w.args(s), primary("%d", s.Size))
		args[0] = call("gpu.Table", args[0])
		return call(w.qualified("rt", "Rows"), args...), true
	case s.Op == ir.Ne:
		return unary(token.NOT, call(w.operand(x).text+".Is", w.operand(s.Args[1]))), true
	}
	return call(w.operand(s.Args[0]).text+".Is", w.operand(s.Args[1])), true
}

func (w *writer) deviceAlloc(s *ir.Stmt) expr {
	size, spare, uninit := w.bytes(s.Args[0], s.Size), ir.Zero(ir.Ptr), s.Flags&ir.Uninit != 0
	if len(s.Args) > 1 {
		spare = s.Args[1]
	}
	switch {
	case s.Text != "":
		return call("gpu.MakeTable", w.operand(s.Args[0]), primary("%q", s.Text), primary("%s[%s]", w.qualified("rt", "AllocOf"), w.layout(s.Text)))
	case s.Flags&ir.Pooled != 0 && uninit:
		return call(w.scratch.names[s]+".Uninit", primary("gpu"), size)
	case s.Flags&ir.Pooled != 0:
		return call(w.scratch.names[s]+".Zeroed", primary("gpu"), size)
	case uninit:
		return call("gpu.MakeUninit", w.operand(spare), size)
	}
	return call("gpu.Make", w.operand(spare), size)
}
