// Package explain words the compiler's notes for the user. A loop may have many notes: from each entry that reaches
// it, each place where it is inlined, its special version and its version for a GPU. They become one paragraph, whose
// first line is the best outcome:
//
//	dot.go:7:2: loop is parallel and vectorised (sum into sum)
//		lanes: up to 32 iterations at a time with AVX2
//		guard: y[i] stays in range
//		GPU: can run there, as a reduction with wide accesses
//
// The package knows notes by their words. One that it does not know is printed as it is, without advice. A test
// lists the reasons in the compiler's source, and fails unless the transcripts of cmd/futgen show each with its advice.
package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// An Entry is an entry of the source, and the notes about all that it reaches.
type Entry struct {
	*load.Entry
	Notes []compile.Note
}

// Loops returns a paragraph for each place in the source that has notes, in the order of the source.
func Loops(pkg *load.Package, entries []Entry) string {
	src, outcomes := newSource(pkg), map[ir.Pos][]*outcome{}
	for _, entry := range entries {
		for _, o := range newView(src, entry.Entry).outcomes(entry.Notes) {
			outcomes[o.Pos] = append(outcomes[o.Pos], o)
		}
	}
	var text strings.Builder
	for _, pos := range slices.SortedFunc(maps.Keys(outcomes), comparePos) {
		for k, line := range paragraph(outcomes[pos]) {
			if k == 0 {
				fmt.Fprintf(&text, "%s: %s\n", pos, line)
			} else {
				fmt.Fprintf(&text, "\t%s\n", line)
			}
		}
	}
	return text.String()
}

// Unimproved returns a line for each entry in which nothing was made faster. explained says that the reasons have
// been printed too.
func Unimproved(pkg *load.Package, entries []Entry, explained bool) string {
	var text strings.Builder
	for _, entry := range entries {
		has := func(test func(rank) bool) bool {
			return slices.ContainsFunc(entry.Notes, func(n compile.Note) bool { return test(rankOf(n)) })
		}
		if has(rank.isFast) || len(entry.Derivatives) > 0 { // a derivative is gain enough
			continue
		}
		fmt.Fprintf(&text, "%s: nothing in %s was made faster", pkg.Position(entry.Decl.Name.Pos()), entry.Func.Name())
		switch {
		case has(func(r rank) bool { return r == onGPU }):
			text.WriteString(", except on a GPU")
		case len(entry.Notes) == 0:
			text.WriteString(": it reaches no loop that futgen can see")
		case !explained:
			text.WriteString("; futgen -explain says why")
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Reword returns messages that quote an entry's notes, with only the source's names in them.
func Reword(pkg *load.Package, entry *load.Entry, messages load.Diagnostics) (reworded load.Diagnostics) {
	if len(messages) == 0 {
		return nil
	}
	v := newView(newSource(pkg), entry)
	for _, m := range messages {
		reworded.Addf(m.Pos, "%s", v.reword(m.Pos, m.Text))
	}
	return reworded
}

func comparePos(a, b ir.Pos) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
}

// paragraph returns the lines about one place.
func paragraph(outcomes []*outcome) (lines []string) {
	slices.SortStableFunc(outcomes, func(a, b *outcome) int { return cmp.Compare(a.rank, b.rank) })
	head := outcomes[0]
	lines = append([]string{head.sentence}, head.details...)
	for k, o := range outcomes {
		if k == 0 || slices.ContainsFunc(outcomes[:k], o.repeats) {
			continue
		}
		if o.rank == onGPU || o.rank == onCPU {
			lines = append(lines, "GPU: "+strings.Replace(strings.TrimPrefix(o.Text, "loop "), "run on a GPU", "run there", 1))
			continue
		}
		label := "elsewhere: "
		if o.entry != head.entry {
			label = "in " + o.entry.Func.Name() + ": "
		} else if head.rank == special {
			label = "otherwise: "
		}
		lines = append(lines, label+o.sentence)
		for _, line := range o.details {
			lines = append(lines, "\t"+line)
		}
	}
	return lines
}

// labelled puts a label before the first of some lines, and aligns the others with it.
func labelled(label string, lines ...string) (aligned []string) {
	label += ": "
	for _, line := range lines {
		aligned, label = append(aligned, label+line), strings.Repeat(" ", len(label))
	}
	return aligned
}

// list joins words as a sentence would.
func list(words []string, conjunction string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// include adds a word to words, unless it is there.
func include(words []string, word string) []string {
	if slices.Contains(words, word) {
		return words
	}
	return append(words, word)
}
