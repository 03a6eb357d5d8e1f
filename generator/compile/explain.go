package compile

import (
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
)

// explain words the remarks about one region, as a note for each source loop.
func explain(remarks []ir.Remark) (notes []Note) {
	for _, first := range remarks {
		if slices.ContainsFunc(notes, func(n Note) bool { return n.Pos == first.Pos }) {
			continue
		}
		said := map[ir.RemarkKind]string{}
		for _, r := range remarks {
			if r.Pos == first.Pos {
				said[r.Kind] = r.Text
			}
		}
		_, raised := said[ir.Raised]
		_, refused := said[ir.NotParallel]
		notes = append(notes, Note{Pos: first.Pos, Text: describe(said), Parallel: raised && !refused})
	}
	// A fused loop is as parallel as the loop that it became part of, which was fused later if at all.
	parallel := map[string]bool{}
	for _, note := range notes {
		parallel[note.Pos.String()] = note.Parallel
	}
	for _, r := range slices.Backward(remarks) {
		if r.Kind == ir.Fused && parallel[r.Text] {
			parallel[r.Pos.String()] = true
		}
	}
	for k, note := range notes {
		notes[k].Parallel = parallel[note.Pos.String()]
	}
	return notes
}

// inlinedNote is a sentence that names the code of other packages in a region, if there is any.
func inlinedNote(region *lower.Region) string {
	if len(region.Inlined) == 0 {
		return ""
	}
	return " It holds copies of " + strings.Join(region.Inlined, ", ") + "."
}

func describe(said map[ir.RemarkKind]string) string {
	has := func(kind ir.RemarkKind) bool { _, ok := said[kind]; return ok }
	if has(ir.Fused) && !has(ir.Spread) && !has(ir.Vectorised) {
		return "loop is fused into the one at " + said[ir.Fused]
	}
	if has(ir.NotParallel) && !has(ir.Spread) && !has(ir.Vectorised) {
		return "loop is not parallel: " + said[ir.NotParallel]
	}
	if !has(ir.Raised) {
		return "loop is unrolled"
	}
	var became []string
	if has(ir.Spread) {
		became = append(became, "parallel")
	}
	if has(ir.Vectorised) {
		became = append(became, "vectorised")
	}
	text := "loop is " + strings.Join(became, " and ")
	if len(became) == 0 {
		text = "loop is independent, and runs in order within a parallel loop"
	}
	if said[ir.Raised] != "" {
		text += " (" + said[ir.Raised] + ")"
	}
	if has(ir.Bordered) {
		text += "; its borders run apart"
	}
	if has(ir.Separated) {
		text += "; its stencil is summed down and then across"
	}
	if has(ir.NotVectorised) && !has(ir.Vectorised) {
		text += "; not vectorised: " + said[ir.NotVectorised]
	}
	return text
}
