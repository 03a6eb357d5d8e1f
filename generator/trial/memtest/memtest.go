// Package memtest tests the memory passes on programs that start as Go source.
//
// Each entry in the folder testdata ends its comment with the outline that it must have after the pass:
//
//	// want: alloc:uninit loop{ alloc:pooled loop }
//
// That lists the loops and the allocations, with their flags, and the branches that hold any. An entry may take and
// return int, bool, []int and [][]int. It is interpreted before and after the pass on many arguments.
package memtest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes"
)

// inputs is the number of sets of arguments that each entry runs on.
const inputs = 150

// Check applies the named passes of [passes.Whole] to each entry, and returns the outcomes by name. Fusion is left
// out, since it would remove most temporaries.
func Check(t *testing.T, names ...string) map[string]*Entry {
	t.Helper()
	dir, err := filepath.Abs("testdata")
	must(t, err)
	pkg, err := load.Load(load.Config{Dir: dir, Out: filepath.Join(dir, "gen")})
	must(t, err)
	outcomes := map[string]*Entry{}
	for _, source := range pkg.Entries {
		t.Run(source.Name, func(t *testing.T) {
			region, start, _ := lower.Tail(&lower.Source{Info: pkg.Info, Sizes: pkg.Sizes, Declarations: pkg}, source.Decl, false, 0)
			if region == nil || start > 0 {
				t.Fatal("the function is not lowered as a whole")
			}
			must(t, passes.Basic.Run(region.Program, nil))
			must(t, named("counting", "checks").Run(region.Program, nil))
			before, after := &Entry{region.Program.Clone(), region.Inputs}, &Entry{region.Program, region.Inputs}
			must(t, named(names...).Run(after.program, nil))
			outcomes[source.Name] = after

			_, want, _ := strings.Cut(source.Decl.Doc.Text(), "want:")
			if got := outline(after.program.Region().Body); got != strings.TrimSpace(want) {
				t.Errorf("got: %s\nwant:%s", got, want)
			}
			compare(t, before, after)
		})
	}
	return outcomes
}

func named(names ...string) (pipeline passes.Pipeline) {
	for _, name := range names {
		for _, pass := range passes.Whole {
			if pass.Name == name {
				pipeline = append(pipeline, pass)
			}
		}
	}
	return pipeline
}

func outline(b *ir.Block) string {
	var words []string
	for _, s := range b.Stmts {
		switch {
		case s.Op == ir.Alloc:
			words = append(words, describe(s))
		case s.Op.IsLoop() && outline(s.Body()) == "":
			words = append(words, "loop")
		case s.Op.IsLoop():
			words = append(words, "loop{", outline(s.Body()), "}")
		case s.Op == ir.If && outline(s.Blocks[0])+outline(s.Blocks[1]) != "":
			words = append(words, "if{", outline(s.Blocks[0]), "|", outline(s.Blocks[1]), "}")
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func describe(alloc *ir.Stmt) string {
	word := "alloc"
	if alloc.Flags&ir.Uninit != 0 {
		word += ":uninit"
	}
	if alloc.Flags&ir.Pooled != 0 {
		word += ":pooled"
	}
	if len(alloc.Args) > 1 {
		word += ":spare"
	}
	return word
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
