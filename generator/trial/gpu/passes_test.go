package gpu

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/schedule"
)

// effects holds, for each pass, an entry and a pattern that its IR matches after the pass and not before.
var effects = []struct{ pass, entry, pattern string }{
	{"interchange", "ColumnSums", `(?s)loop 0, width.*\n\t+\S+ = loop 0, .len\(table\)`},
	{"interchange", "Decay", `add .* \[exact\]`},
	{"overfill", "Above", `trim `},
	{"inward", "Streamed", `(?s)loop 0, cols.*loop 0, depth`},
	{"flatten", "Columnwise", `(?s)\[nest fastest\].*\[grid\]`},
	{"flatten", "Transpose", `strips`},
	{"rereads", "Nearest", `memory centres \S+ alone`},
	{"transpose", "Nearest", `load .transposed centres`},
	{"tile", "Gemm", `tiled`},
	{"tile", "Scores", `tiled`},
	{"schedule", "Wave", `screma .*\(tile`},
	{"schedule", "Steps", `(?s)screma 0, .len.*loop 0, steps`},
	{"offload", "Relax", `(?s)\n\t\t\tassume.*screma`},
	{"hostloops", "Relax", `\n\t\S[^\n]* = loop `},
	{"expand", "Scratch", `= worker`},
	{"expand", "Evens", `starts.* = alloc`},
	{"mirror", "Saxpy", `(?s)begin .*mirror x, 0, \S+ 0\n.*start.*commit`},
	{"mirror", "Bump", `mirrorrows`},
	{"versions", "Centre", `le 65536, `},
	{"launch", "Survey", `(?s)launch .*\[grid\].*store cell.*load cell`},
	{"widen", "Saxpy", `store .*\[wide\]`},
	{"widen", "Running", `store .*\[wide\]`},
	{"widen", "Soften", `screma .*\[[a-z ]*wide`},
	{"teams", "Sparse", `\[team\]`},
	{"migrate", "Rebase", `launch [^\n]*\n\t+first\S* = load cell`},
	{"merge", "Rebase", `"x\[0\]"\n[^}]*"notes\[0\]"`},
	{"terms", "Running", `} terms`},
}

func TestEachPassChangesAProgram(t *testing.T) {
	dir, err := filepath.Abs("testdata/kernels")
	must(t, err)
	pkg, err := load.Load(load.Config{Dir: dir, Out: filepath.Join(dir, "gen")})
	must(t, err)
	for _, effect := range effects {
		t.Run(effect.pass+"/"+effect.entry, func(t *testing.T) {
			entry := pkg.Entries[slices.IndexFunc(pkg.Entries, func(e *load.Entry) bool { return e.Name == effect.entry })]
			region, _ := lower.LongestTail(&lower.Source{Info: pkg.Info, Sizes: pkg.Sizes, Declarations: pkg}, entry.Decl, false)
			p := region.Program
			p.Capacities = region.Capacities()

			// Nests are programs of their own, so each program is compared with its own past.
			pattern, matched, changed, last := regexp.MustCompile(effect.pattern), map[*ir.Program]bool{}, false, ""
			observe := func(pass string, p *ir.Program) {
				text := irtext.Print(p)
				if pass == effect.pass {
					changed, last = changed || !matched[p] && pattern.MatchString(text), text
				}
				matched[p] = pattern.MatchString(text)
			}
			must(t, passes.Basic.Run(p, observe))
			if region.Allocates {
				must(t, passes.WholeGPU.Run(p, observe))
			}
			must(t, passes.GPU(schedule.GPU, observe).Run(p, observe))
			if !changed {
				t.Errorf("the pass did not make the IR match %s:\n%s", pattern, last)
			}

			text := irtext.Print(p)
			parsed, err := irtext.Parse(text)
			must(t, err)
			if again := irtext.Print(parsed); again != text {
				t.Errorf("the IR changes when it is parsed:\n%s\nbecomes\n%s", text, again)
			}
		})
	}
}
