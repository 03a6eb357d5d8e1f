package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// A rank orders the notes about a loop, from the one that the user most wants to read.
type rank int

const (
	special rank = iota
	compiled
	fused
	absorbed // it is part of a compiled loop, and no obstacle
	inOrder
	plain // it stays Go
	onGPU
	onCPU
	unneeded
)

func (r rank) isFast() bool { return r <= fused }

const fusedInto = "loop is fused into the one at "

var openings = []struct {
	words string
	rank  rank
}{
	{"loop is parallel", compiled},
	{"loop is vectorised", compiled},
	{fusedInto, fused},
	{"loop is unrolled", absorbed},
	{"loop is independent", absorbed},
	{"loop is not parallel", inOrder},
	{"loop can run on a GPU", onGPU},
	{"loop stays on the CPU", onCPU},
	{"loop needs no compiling", unneeded},
}

func rankOf(note compile.Note) rank {
	if note.Code != nil && note.Code.Special {
		return special
	}
	for _, opening := range openings {
		if strings.HasPrefix(note.Text, opening.words) {
			return opening.rank
		}
	}
	return plain
}

// An outcome is a note of one entry, in the source's names.
type outcome struct {
	compile.Note
	entry    *load.Entry
	rank     rank
	sentence string
	details  []string
}

// gist is the note without the list of instances that follows it in a generic function.
func (o *outcome) gist() string {
	gist, _, _ := strings.Cut(o.Text, "; for ")
	return gist
}

// repeats reports whether o adds nothing to a better outcome of the same loop.
func (o *outcome) repeats(better *outcome) bool {
	slow := better.rank == inOrder || better.rank == plain
	switch {
	case o.Text == better.Text, o.rank == unneeded:
		return true
	case o.rank == onCPU:
		return slow || better.rank == onGPU || better.rank == onCPU
	}
	_, reason, _ := strings.Cut(better.Text, ": ")
	return slow && strings.HasSuffix(o.Text, ": "+reason)
}

// outcomes words the notes of the view's entry, but for any that are about no place in the source, or say only that an
// append moves its slice in order.
func (v *view) outcomes(notes []compile.Note) (all []*outcome) {
	at := map[ir.Pos][]*outcome{}
	for _, note := range notes {
		if call := v.libraryCall(note.Pos); len(v.nodes[note.Pos]) == 0 || call != nil && calleeName(call) == "append" && rankOf(note) == inOrder {
			continue
		}
		o := &outcome{Note: note, entry: v.entry, rank: rankOf(note)}
		o.Text = v.reword(o.Pos, strings.Replace(o.Text, "loop otherwise ", "loop ", 1))
		o.sentence = o.Text
		if rest, isLoop := strings.CutPrefix(o.Text, "loop "); isLoop && v.libraryCall(o.Pos) != nil {
			o.sentence = "loop in " + calleeName(v.libraryCall(o.Pos)) + " " + rest
		}
		all, at[o.Pos] = append(all, o), append(at[o.Pos], o)
	}
	for _, o := range all {
		if o.rank <= compiled {
			o.details = v.describeCode(o, all)
		}
		if !slices.ContainsFunc(at[o.Pos], func(o *outcome) bool { return o.rank == special }) {
			o.details = append(o.details, v.counsel(o, all)...)
		}
	}
	return all
}

// describeCode says how a compiled loop runs, and when.
func (v *view) describeCode(o *outcome, all []*outcome) (lines []string) {
	intoIt := fusedInto + o.Pos.String()
	if parts := placesOf(all, func(part *outcome) bool { return part.gist() == intoIt }); parts != "" {
		lines = labelled("fused", "it also does the work of "+parts)
	}
	if o.Code == nil {
		return lines
	}
	became, _, _ := strings.Cut(o.Text, ";")
	if lanes := o.Code.Lanes; lanes["AVX2"] > 0 && (o.rank == special || strings.Contains(became, "vectorised")) {
		text := fmt.Sprintf("up to %d iterations at a time with AVX2", lanes["AVX2"])
		if lanes["AVX512"] > 0 {
			text += fmt.Sprintf(", and %d with AVX-512", lanes["AVX512"])
		}
		lines = append(lines, labelled("lanes", text)...)
	}
	return append(lines, labelled("guard", v.describeGuard(o.Code.Needs)...)...)
}

// counsel says whether a loop that is not all it could be matters, and what to do about it.
func (v *view) counsel(o *outcome, all []*outcome) (lines []string) {
	if o.rank == inOrder {
		if around := placesOf(all, func(outer *outcome) bool { return outer.rank <= compiled && v.holds(outer.Pos, o.Pos) }); around != "" {
			return labelled("fine", "it runs within compiled code, as part of "+around)
		}
	}
	if o.rank == inOrder || o.rank == plain {
		if inside := placesOf(all, func(inner *outcome) bool { return inner.rank <= compiled && v.holds(o.Pos, inner.Pos) }); inside != "" {
			lines = labelled("inside", "compiled code runs "+inside+", which is enough if the time goes there")
			if dependence.MatchString(o.Text) { // most likely it takes steps in time, as it must
				return lines
			}
		}
	}
	if o.rank == onGPU || o.rank == onCPU {
		return nil
	}
	return append(lines, labelled("try", adviceFor(o.gist())...)...)
}

// maxListed is the most positions that one line gives.
const maxListed = 3

// placesOf names the loops whose outcomes pass a test, or returns "".
func placesOf(all []*outcome, test func(*outcome) bool) string {
	var places []ir.Pos
	for _, o := range all {
		if test(o) {
			places = append(places, o.Pos)
		}
	}
	slices.SortFunc(places, comparePos)
	var words []string
	for _, pos := range places {
		words = include(words, pos.String())
	}
	switch n := len(words); {
	case n == 0:
		return ""
	case n == 1:
		return "the loop at " + words[0]
	case n > maxListed:
		words = append(words[:maxListed-1], fmt.Sprint(n-maxListed+1, " other places"))
	}
	return "the loops at " + list(words, "and")
}
