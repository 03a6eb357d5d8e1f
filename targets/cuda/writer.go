package cuda

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/futgen/futgen/ir"
)

// maxInlined is the most operations that one expression holds.
const maxInlined = 6

// A writer writes one function.
type writer struct {
	out     strings.Builder
	depth   int
	taken   map[string]int     // each name, with the last number that has been put after it, or 1
	text    map[*ir.Value]expr // how each value is written
	weight  map[*ir.Value]int  // the operations in the text of a value that has no variable
	uses    map[*ir.Value]int
	carried map[*ir.Value]bool // the values whose text reads a variable that is assigned again

	// These belong to a kernel.
	source   *ir.Stmt
	together bool // the code being written is run by all the threads of a team
	synced   int  // the length of the text at its last barrier
	digits   map[*ir.Stmt]string
	bins     map[*ir.Array]histogram
	packs    map[*ir.Stmt]string
	held     map[*ir.Stmt]string // the stores that wait for the end of a run
	fold     *ir.Stmt            // a loop whose result is in the variable total
	total    string
}

func newWriter(b *ir.Block) *writer {
	w := &writer{
		taken: map[string]int{}, text: map[*ir.Value]expr{}, weight: map[*ir.Value]int{}, uses: map[*ir.Value]int{},
		carried: map[*ir.Value]bool{}, digits: map[*ir.Stmt]string{}, bins: map[*ir.Array]histogram{}, packs: map[*ir.Stmt]string{},
		held: map[*ir.Stmt]string{},
	}
	for use := range b.Uses() {
		w.uses[*use]++
	}
	return w
}

func (w *writer) line(format string, args ...any) {
	fmt.Fprintf(&w.out, strings.Repeat("  ", w.depth)+format+"\n", args...)
}

func (w *writer) open(format string, args ...any) {
	w.line(format, args...)
	w.depth++
}

func (w *writer) close(format string, args ...any) {
	w.depth--
	w.line(format, args...)
}

// reserved holds what a variable may not be called, of the names that fresh could make.
var reserved = strings.Fields(`alignas alignof and asm assert auto bitand bitor blockDim blockIdx bool break case catch char class
	compl concept const consteval constexpr constinit continue decltype default delete do double else emu enum errno explicit export
	extern false float for friend go goto gpu gridDim if import inline int linux long memcpy module mutable namespace new noexcept not
	nullptr offsetof operator or private protected public register requires restrict return short signed sizeof static struct switch
	template this threadIdx throw true try typedef typeid typename typeof union unix unsigned using virtual void volatile warpSize while xor
	ptr i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 fma fmaf sqrt sqrtf fabs fabsf floor floorf ceil ceilf trunc truncf rint rintf
	failure state team lane`)

// fresh makes an identifier from a source expression: len(m.Rows) gives lenMRows. It starts in lower case, unlike
// most macros.
func (w *writer) fresh(source string) string {
	stem := ""
	for _, word := range strings.FieldsFunc(source, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if stem == "" {
			stem = strings.ToLower(word[:1]) + word[1:]
		} else {
			stem += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	if stem == "" || stem[0] <= '9' || len(stem) > 40 || strings.HasPrefix(stem, "cuda") {
		stem = "t"
	}
	name := stem
	for w.taken[name] > 0 || slices.Contains(reserved, name) {
		w.taken[stem] = max(w.taken[stem], 1) + 1
		name = stem + strconv.Itoa(w.taken[stem])
	}
	w.taken[name] = 1
	return name
}

// name gives v a variable.
func (w *writer) name(v *ir.Value) string {
	name := w.fresh(v.Name)
	w.text[v], w.weight[v], w.carried[v] = primary(name), 0, false
	return name
}

// declare names the scalars among values, and returns them as parameters.
func (w *writer) declare(values []*ir.Value) (params []string) {
	for _, v := range ir.Scalars(values) {
		params = append(params, typeName(v.Type)+" "+w.name(v))
	}
	return params
}

// define makes e the value of v.
func (w *writer) define(v *ir.Value, e expr) {
	w.line("const %s %s = %s;", typeName(v.Type), w.name(v), e)
}

// compute writes a scalar operation, or keeps it for its only use if it is small and has no name.
func (w *writer) compute(s *ir.Stmt) {
	v, weight := s.Result(), 1
	for _, arg := range s.Args {
		if weight += w.weight[arg]; w.carried[arg] {
			weight = maxInlined + 1
		}
	}
	if e := w.operation(s); v.Name == "" && w.uses[v] == 1 && weight <= maxInlined && s.Op != ir.Lib {
		w.text[v], w.weight[v] = e, weight
	} else if w.uses[v] > 0 {
		w.define(v, e)
	}
}

func typeName(t ir.Type) string { return t.String() }

// comment makes text safe to stand in a line comment, which a backslash or a trigraph at its end would continue.
func comment(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || r == '\\' || r == '?' {
			return ' '
		}
		return r
	}, text)
}
