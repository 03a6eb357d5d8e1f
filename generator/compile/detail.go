package compile

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/machine"
)

// Code describes what was emitted for a loop.
type Code struct {
	Special bool           // it is a version that is tried before the ordinary one
	Lanes   map[string]int // the most iterations that run at once, by instruction set
	Needs   []ir.Need      // what its guard tests
}

// A version is a loop, and the note about its special version or else "".
type version struct {
	pos     ir.Pos
	special string
}

// codeOf returns the record for the loop at pos in p. All of a special version counts as its outermost loop.
func (c *code) codeOf(p *ir.Program, pos ir.Pos) *Code {
	key := version{pos: pos}
	if note, kind := specialNote(p); kind != "" {
		key = version{note.Pos, note.Text}
	}
	if c.records == nil {
		c.records = map[version]*Code{}
	}
	if c.records[key] == nil {
		c.records[key] = &Code{Special: key.special != "", Lanes: map[string]int{}}
	}
	return c.records[key]
}

// recordGuard records that a nest runs only if the guard of region passes, which is its own or that of its tail.
func (c *code) recordGuard(nest *ir.Program, region *ir.Func) {
	record := c.codeOf(nest, nest.Region().Pos)
	for s := range region.Body.All() {
		if s.Op == ir.Assume && !slices.Contains(record.Needs, *s.Need) {
			record.Needs = append(record.Needs, *s.Need)
		}
	}
}

// recordLanes keeps the widest of a loop's kernels.
func (c *code) recordLanes(p *ir.Program, pos ir.Pos, kernel *machine.Kernel) {
	lanes := c.codeOf(p, pos).Lanes
	for _, form := range kernel.Forms {
		lanes[form.Name] = max(lanes[form.Name], form.Code.Lanes)
	}
}

// annotate returns the notes, each with what was emitted for its loop.
func (c *code) annotate(notes []Note) []Note {
	notes = slices.Clone(notes)
	for k, note := range notes {
		if notes[k].Code = c.records[version{note.Pos, note.Text}]; notes[k].Code == nil {
			notes[k].Code = c.records[version{pos: note.Pos}]
		}
	}
	return notes
}
