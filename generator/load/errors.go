package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// A Diagnostic is a message about a place in the source.
type Diagnostic struct {
	Pos  ir.Pos
	Text string
}

// Diagnostics is a list of messages. As an error, it prints one per line.
type Diagnostics []Diagnostic

// Addf appends a message.
func (ds *Diagnostics) Addf(pos ir.Pos, format string, args ...any) {
	*ds = append(*ds, Diagnostic{pos, fmt.Sprintf(format, args...)})
}

// Lines returns the messages as "file:line:col: text", in the order of the source and without repeats.
func (ds Diagnostics) Lines() []string {
	sorted := slices.SortedFunc(slices.Values(ds), func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Pos.File, b.Pos.File),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Col, b.Pos.Col),
			cmp.Compare(a.Text, b.Text))
	})
	var lines []string
	for _, d := range slices.Compact(sorted) {
		lines = append(lines, fmt.Sprintf("%s: %s", d.Pos, d.Text))
	}
	return lines
}

func (ds Diagnostics) Error() string { return strings.Join(ds.Lines(), "\n") }

// Err returns ds as an error, or nil if it is empty.
func (ds Diagnostics) Err() error {
	if len(ds) == 0 {
		return nil
	}
	return ds
}
