package random

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/futgen/futgen/generator/trial/driver"
)

// A Length is a sum of multiples of n, rows, cols and 1, or zero if that is negative.
type Length struct{ n, rows, cols, more int }

func (l Length) plus(k int) Length  { return Length{l.n, l.rows, l.cols, l.more + k} }
func (l Length) times(k int) Length { return Length{l.n * k, l.rows * k, l.cols * k, l.more * k} }

func (l Length) atLeast(m Length) Length {
	return Length{max(l.n, m.n), max(l.rows, m.rows), max(l.cols, m.cols), max(l.more, m.more)}
}

func (l Length) at(size driver.Size) int {
	return max(0, l.n*size.Rows*size.Cols+l.rows*size.Rows+l.cols*size.Cols+l.more)
}

func (l Length) String() string {
	return fmt.Sprintf("max(0, %d*n+%d*rows+%d*cols%+d)", l.n, l.rows, l.cols, l.more)
}

// A shape says how an argument is made from a slice of elements.
type shape int

const (
	scalar    shape = iota // the first element
	flat                   // some of the elements
	positions              // the same, and they are indices up to n
	matrix                 // n elements, cut into rows
	text                   // some of the elements, as a string
)

// A Param is a parameter of a program.
type Param struct {
	Name    string
	shape   shape
	elem    reflect.Type
	length  Length
	flavour driver.Flavour
	isInput bool
}

func (p *Param) typ() reflect.Type {
	switch p.shape {
	case scalar:
		return p.elem
	case text:
		return reflect.TypeFor[string]()
	case matrix:
		return reflect.SliceOf(reflect.SliceOf(p.elem))
	}
	return reflect.SliceOf(p.elem)
}

// A Call has an argument for each parameter. Its String and its Make must agree.
type Call struct {
	Overlaps bool
	args     []argument
}

// An argument is cut from a slice of its own, or from that of an earlier one.
type argument struct {
	*Param
	owner  int
	whole  Length // of the owner's slice
	offset int
	length Length
}

func (w *writer) separateCall() (c Call) {
	for k, p := range w.Params {
		whole := p.length
		if p.shape == scalar {
			whole = Length{rows: 1, more: 1} // so that the value changes with the size
		}
		c.args = append(c.args, argument{Param: p, owner: k, whole: whole, length: p.length})
	}
	return c
}

// overlappingCall cuts slices of one type from the same memory, most often from the same place.
func (w *writer) overlappingCall() Call {
	c := w.separateCall()
	for k := range c.args {
		a := &c.args[k]
		first := slices.IndexFunc(c.args[:k], func(b argument) bool { return b.elem == a.elem && (b.shape == flat || b.shape == matrix) })
		if first >= 0 && (a.shape == flat || a.shape == matrix) && w.rarely(2) {
			a.owner, a.offset, c.Overlaps = first, oneOf(w, 0, 0, 0, 1, 9), true
			c.args[first].whole = c.args[first].whole.atLeast(a.length.plus(a.offset))
		}
	}
	return c
}

// shortCall makes one slice an element shorter than the program may need.
func (w *writer) shortCall() Call {
	c := w.separateCall()
	if a := &c.args[w.pick(len(c.args))]; a.shape == flat {
		a.length = a.length.plus(-1)
	}
	return c
}

// String returns the statements and arguments of a call line.
func (c Call) String() (setup string) {
	args := []string{"n", "rows", "cols"}
	for k, a := range c.args {
		switch {
		case a.shape == positions:
			setup += fmt.Sprintf("s%d := Indices(%s, n+1); ", k, a.whole)
		case a.owner == k:
			setup += fmt.Sprintf("s%d := %s[%s](%s); ", k, a.flavour, a.elem, a.whole)
		}
		arg := fmt.Sprintf("s%d[%d:][:%s]", a.owner, a.offset, a.length)
		switch a.shape {
		case scalar:
			arg = fmt.Sprintf("s%d[0]", k)
		case matrix:
			arg = fmt.Sprintf("Rows(%s, rows, cols)", arg)
		case text:
			arg = "Text(" + arg + ")"
		}
		args = append(args, arg)
	}
	return setup + list(args)
}

// Make returns the arguments by name, and the slices that they are cut from.
func (c Call) Make(size driver.Size) (args map[string]reflect.Value, memory []reflect.Value) {
	n := size.Rows * size.Cols
	args = map[string]reflect.Value{"n": variableOf(reflect.ValueOf(n)), "rows": variableOf(reflect.ValueOf(size.Rows)), "cols": variableOf(reflect.ValueOf(size.Cols))}
	for k, a := range c.args {
		switch {
		case a.shape == positions:
			memory = append(memory, reflect.ValueOf(driver.Indices(a.whole.at(size), n+1)))
		case a.owner == k:
			memory = append(memory, driver.Draw(a.flavour, a.elem, a.whole.at(size)))
		default:
			memory = append(memory, memory[a.owner])
		}
		v := memory[k].Slice(a.offset, a.offset+a.length.at(size))
		switch a.shape {
		case scalar:
			v = variableOf(memory[k].Index(0))
		case text:
			v = reflect.ValueOf(driver.Text(v.Bytes()))
		case matrix:
			rows := reflect.Zero(a.typ())
			for i := range size.Rows {
				rows = reflect.Append(rows, v.Slice3(i*size.Cols, (i+1)*size.Cols, (i+1)*size.Cols))
			}
			v = rows.Slice3(0, size.Rows, size.Rows)
		}
		args[a.Name] = v
	}
	return args, memory
}

// variableOf returns a copy of v that can be assigned to.
func variableOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
