package docs

import (
	"go/build"
	"go/types"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator"
)

// firstColumn returns that of the tables in a text, without their heads, a line for each row.
func firstColumn(text string) string { return strings.Join(find("^\\| (`[^|]*)", text), "\n") }

func compare(t *testing.T, what string, listed, real []string) {
	t.Helper()
	if slices.Sort(real); !slices.Equal(listed, slices.Compact(real)) {
		t.Errorf("the manual lists the %s\n\t%v\nbut they are\n\t%v", what, listed, real)
	}
}

func TestReference(t *testing.T) {
	section := func(heading string) string {
		_, text, _ := strings.Cut(read(t, "docs/reference.md"), "## "+heading+"\n")
		text, _, _ = strings.Cut(text, "\n## ")
		return firstColumn(text)
	}
	lists := strings.Join(find(`^\t\w+Directives +=(.*)`, read(t, "generator/load/directives.go")), "")
	compare(t, "directives", find(`//futgen:(\w+)`, section("Directives")), find(`"(\w+)"`, lists))

	flags := find(`flags\.\w+\((?:&[\w.]+, )?"(\w+)",`, read(t, "cmd/futgen/main.go"))
	compare(t, "flags", find("`-(\\w+)", section("Flags")), append(flags, "h"))

	constraints := strings.Join(find(`^//go:build (.*)`, read(t, "examples/*/*/gen/*/*.go", "examples/*/*/gen/*/internal/kernel/*.go")), " ")
	tags := slices.DeleteFunc(find(`(\w+)`, constraints), func(tag string) bool { return types.SizesFor("gc", tag) != nil })
	compare(t, "build tags", find("`-?(\\w+)", section("Build tags")), tags)

	variables := find(`Getenv\("(\w+)"\)`, read(t, "examples/*/*/gen/internal/*/*.go"))
	compare(t, "variables", find(`(FUTGEN_\w+)`, section("Variables")), variables)
}

func TestPasses(t *testing.T) {
	passes := generator.Passes()[1:] // the first is the lowering
	compare(t, "passes", find("`(\\w+)`", firstColumn(read(t, "docs/passes.md"))), passes)
}

// TestImports holds each package, without its tests, to the table of folders in architecture.md.
func TestImports(t *testing.T) {
	const prefix = "github.com/futgen/futgen/"
	architecture := read(t, "docs/architecture.md")
	everyFile := build.Default
	everyFile.BuildTags = []string{"cuda"}
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || name == "." {
			return err
		}
		if base := entry.Name(); base == "testdata" || base[0] == '.' {
			return fs.SkipDir
		}
		pkg, _ := everyFile.ImportDir(path.Join("..", name), 0) // a folder without Go imports nothing
		own, _, _ := strings.Cut(name, "/")
		allowed := strings.Split(strings.Join(find("^\\| `"+own+"` \\|.*\\| ([^|]*) \\|$", architecture), ""), ", ")
		for _, imported := range pkg.Imports {
			other, _, _ := strings.Cut(strings.TrimPrefix(imported, prefix), "/")
			if strings.HasPrefix(imported, prefix) && other != own && !slices.Contains(allowed, other) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
		if len(pkg.GoFiles) > 0 && pkg.Doc == "" && !strings.Contains(name, "/gen/") {
			t.Errorf("%s has no package comment", name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
