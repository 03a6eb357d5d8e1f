package generator

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/explain"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/output"
)

// report prints the dumps and explanations. It does so before any error, which they may help to understand.
func (r *run) report(jobs []*job) error {
	var text strings.Builder
	for _, j := range jobs {
		text.Write(j.dump.Bytes())
	}
	if r.Explain {
		text.WriteString(explain.Loops(r.pkg, noted(jobs)))
	}
	if r.Notes != nil {
		var notes load.Diagnostics
		for _, entry := range noted(jobs) {
			for _, note := range entry.Notes {
				notes.Addf(note.Pos, "%s", note.Text)
			}
		}
		*r.Notes = notes.Lines()
	}
	return r.print(text.String())
}

// summarise ends a successful run by naming the entries that gained nothing.
func (r *run) summarise(jobs []*job) error {
	return r.print(explain.Unimproved(r.pkg, noted(jobs), r.Explain))
}

// adviseRerun explains ahead why go generate may stop: it lists all files first, and fails on one that is gone when its
// turn comes. Those in the source package are named so as to have had theirs.
func (r *run) adviseRerun(changes []output.Change) error {
	wasListed := func(c output.Change) bool {
		return c.New == nil && filepath.Ext(c.Path) == ".go" && filepath.Dir(c.Path) != r.Dir
	}
	if !r.Generating || !slices.ContainsFunc(changes, wasListed) {
		return nil
	}
	return r.print("futgen deleted files that it no longer generates; if go generate now misses one, run it again\n")
}

// noted returns the entries that were planned, with their notes.
func noted(jobs []*job) (entries []explain.Entry) {
	for _, j := range jobs {
		if j.plan != nil {
			entries = append(entries, explain.Entry{Entry: j.entry, Notes: j.plan.Notes})
		}
	}
	return entries
}

func (r *run) print(text string) error {
	if text == "" || r.Report == nil {
		return nil
	}
	defer r.progress.hide()()
	_, err := io.WriteString(r.Report, text)
	return err
}
