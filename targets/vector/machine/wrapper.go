package machine

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector"
)

// A wrapper is what the template needs to write the Go function that calls a kernel's assembly.
type wrapper struct {
	Name            string
	Pos             ir.Pos
	Lanes           int
	Assembly        []string // the name of each form
	Params, Results variables
	Lo, Hi          string
	Shortest        int64     // the shortest range that is worth the assembly
	Whole           int       // unless it is zero, Go runs what is left over from a multiple of this
	Chunk           int64     // the longest that one call may run, unless the kernel pauses
	Feeds           variables // the parameters that receive the results of a chunk
	StateWords      int64     // the size of the buffer, if the kernel pauses
	Quick           string    // the condition under which it needs no buffer, if there is one
	Escapes         bool
	Faults          []fault

	kernel *Kernel
}

type fault struct {
	Status     int
	Cause, Pos string
}

func newWrapper(k *Kernel) *wrapper {
	f, first := k.Plan.Source, k.Forms[0]
	taken := names{"g": true, "rt": true, "unsafe": true, "ret": true, "rest": true, "state": true, "status": true}
	for _, form := range k.Forms {
		taken[f.Name+form.Name] = true
	}
	for _, suffix := range []string{"", "Portable", "Chunk", "InChunks", "Resume"} {
		taken[f.Name+suffix] = true
	}
	w := &wrapper{
		Name: f.Name, Pos: f.Pos, kernel: k,
		Params: taken.declare(f.Body.Params, "arg"), Results: taken.declare(f.Body.Yield, "result"),
		Shortest: first.Shortest, Whole: k.whole, Chunk: k.Plan.Chunk,
		Escapes: k.Plan.Pauses && k.Plan.LoosePointers,
	}
	for _, form := range k.Forms {
		w.Assembly = append(w.Assembly, f.Name+form.Name)
		w.Lanes, w.StateWords = max(w.Lanes, form.Code.Lanes), max(w.StateWords, form.stateBytes/8)
	}
	w.Lo, w.Hi = w.Params[0].Name, w.Params[1].Name
	w.Quick = w.condition(k.Plan.Quick)
	for _, i := range k.Plan.Feeds {
		w.Feeds = append(w.Feeds, w.Params[i])
	}
	for i, check := range first.Code.Checks {
		w.Faults = append(w.Faults, fault{i + 1, check.Text, check.Pos.String()})
	}
	return w
}

// Call returns the statement that calls the widest form that suits the machine and the range. Each call comes after
// receiver, and passes the parameters and then any more arguments.
func (w *wrapper) Call(receiver string, more ...string) string {
	args := strings.Join(append([]string{w.Params.Names()}, more...), ", ")
	var text string
	for i, form := range w.kernel.Forms {
		call := fmt.Sprintf("%s %s(%s)", receiver, w.Assembly[i], args)
		if i > 0 {
			call = fmt.Sprintf("if rt.%s && uint64(%s-%s) >= %d {\n%s\n} else {\n%s\n}", form.Name, w.Hi, w.Lo, form.Shortest, call, text)
		}
		text = call
	}
	return text
}

// condition returns the Go expression that holds of a quick call.
func (w *wrapper) condition(q *vector.Quick) string {
	if q == nil {
		return ""
	}
	name := func(x *ir.Value) string {
		if x.IsConst() {
			return fmt.Sprintf("(%d)", x.Int())
		}
		return w.Params[slices.Index(ir.Scalars(w.kernel.Plan.Source.Body.Params), x)].Name
	}
	var tests []string
	for _, r := range q.Ranges {
		length := name(r.Hi)
		if r.Lo != ir.Zero(ir.I64) {
			length += "-" + name(r.Lo)
		}
		tests = append(tests, fmt.Sprintf("uint64(%s) <= %d", length, q.Trips))
	}
	return strings.Join(tests, " && ")
}

// AsmParams returns the parameters of the assembly.
func (w *wrapper) AsmParams() variables {
	if w.StateWords == 0 {
		return w.Params
	}
	return append(slices.Clone(w.Params), variable{"state", ir.Ptr})
}

// AsmResults returns the results of the assembly.
func (w *wrapper) AsmResults() variables {
	if !w.kernel.Forms[0].HasStatus() {
		return w.Results
	}
	return append(slices.Clone(w.Results), variable{"status", ir.I64})
}

type variable struct {
	Name string
	Type ir.Type
}

type variables []variable

// Names lists the variables as arguments.
func (vars variables) Names() string {
	var list []string
	for _, v := range vars {
		list = append(list, v.Name)
	}
	return strings.Join(list, ", ")
}

// Declarations lists the variables as parameters.
func (vars variables) Declarations() string {
	var list []string
	for i, v := range vars {
		if i+1 < len(vars) && vars[i+1].Type == v.Type {
			list = append(list, v.Name)
		} else {
			list = append(list, v.Name+" "+v.Type.Go())
		}
	}
	return strings.Join(list, ", ")
}

// Pointers returns those of the variables that are pointers.
func (vars variables) Pointers() variables {
	return slices.DeleteFunc(slices.Clone(vars), func(v variable) bool { return v.Type != ir.Ptr })
}

// names is a set of identifiers that are taken.
type names map[string]bool

// declare names the scalars among values so that Go, the assembler and vet all accept them. It keeps the ASCII
// letters and digits of the source's name, and starts with a small letter, as no register or macro does.
func (taken names) declare(values []*ir.Value, fallback string) (vars variables) {
	for _, v := range ir.Scalars(values) {
		words := strings.FieldsFunc(v.Name, func(r rune) bool {
			return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9')
		})
		stem := fallback
		for i, word := range words {
			if i == 0 && word[0] > '9' {
				stem = strings.ToLower(word[:1]) + word[1:]
			} else {
				stem += strings.ToUpper(word[:1]) + word[1:]
			}
		}
		name := stem
		for n := 2; taken[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil; n++ {
			name = stem + strconv.Itoa(n)
		}
		taken[name] = true
		vars = append(vars, variable{name, v.Type})
	}
	return vars
}
