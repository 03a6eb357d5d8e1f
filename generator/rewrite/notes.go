package rewrite

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/ir"
)

// explain adds to the compiler's notes one for each loop it did not see, and checks //futgen:parallel.
func (p *planner) explain() {
	notes := slices.DeleteFunc(slices.Clone(p.compiler.Notes()), func(note compile.Note) bool { return p.dropped[note.Pos] })
	p.Notes = append(p.Notes, listInstances(notes)...)
	said, compiled := byLoop(p.Notes), byLoop(notes)
	for _, fn := range p.reach.functions {
		for _, loop := range fn.loops {
			pos := p.pkg.Position(loop.Pos())
			if len(said[pos]) == 0 {
				said[pos] = []compile.Note{{Pos: pos, Text: p.unseen(loop)}}
				p.Notes = append(p.Notes, said[pos]...)
			}
			if p.pkg.Directives(loop).Parallel && !isParallel(compiled[pos]) {
				var texts []string
				for _, note := range said[pos] {
					texts = append(texts, note.Text)
				}
				p.Unmet.Addf(pos, "//futgen:parallel is not met: %s", strings.Join(slices.Compact(texts), "; "))
			}
		}
	}
}

// unseen words the note for a loop that the compiler says nothing about.
func (p *planner) unseen(loop ast.Stmt) string {
	switch {
	case p.reasons[loop] != "":
		return "loop stays Go: " + p.reasons[loop]
	case p.pkg.Directives(loop).Sequential: // within a tail
		return "loop is not parallel: it is marked sequential"
	}
	return "loop needs no compiling: it has no effect, is in a sequential part of compiled code, or is only reached when a guard fails"
}

// byLoop returns what is said of each loop on the CPU.
func byLoop(notes []compile.Note) map[ir.Pos][]compile.Note {
	said := map[ir.Pos][]compile.Note{}
	for _, note := range notes {
		if !note.Device {
			said[note.Pos] = append(said[note.Pos], note)
		}
	}
	return said
}

// isParallel reports whether a loop, whose notes these are, is parallel in each instance that holds it.
func isParallel(notes []compile.Note) bool {
	return len(notes) > 0 && !slices.ContainsFunc(notes, func(note compile.Note) bool {
		return !slices.ContainsFunc(notes, func(other compile.Note) bool {
			return other.Parallel && (other.Instance == note.Instance || note.Instance == "")
		})
	})
}

// listInstances merges the notes that instances share into one, which lists those instances.
func listInstances(all []compile.Note) (notes []compile.Note) {
	var lists [][]string
	for _, note := range all {
		at := slices.IndexFunc(notes, func(other compile.Note) bool { return other.Pos == note.Pos && other.Text == note.Text })
		if at < 0 || note.Instance == "" {
			at, notes, lists = len(notes), append(notes, note), append(lists, nil)
		}
		if note.Instance != "" && !slices.Contains(lists[at], note.Instance) {
			lists[at] = append(lists[at], note.Instance)
		}
	}
	for k, list := range lists {
		if len(list) > 0 {
			notes[k].Text += "; for " + strings.Join(list, ", ")
		}
	}
	return notes
}
