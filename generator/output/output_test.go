package output

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// A disk is a temporary folder, whose files are named by paths with slashes.
type disk struct {
	*testing.T
	root string
}

func (d disk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d disk) write(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(filepath.Join(d.root, name)), 0o777))
	d.must(os.WriteFile(filepath.Join(d.root, name), []byte(text), 0o666))
}

// tree makes a package in the folder source whose output goes to gen.
func (d disk) tree(source string) *Tree {
	d.write(source+"/f.go", "package f")
	tree, err := NewTree(filepath.Join(d.root, source), filepath.Join(d.root, "gen"))
	d.must(err)
	return tree
}

func (d disk) changes(tree *Tree, files map[string]string) []Change {
	absolute := map[string][]byte{}
	for name, text := range files {
		absolute[filepath.Join(d.root, name)] = []byte(text)
	}
	changes, err := tree.Changes(absolute)
	d.must(err)
	return changes
}

// snapshot returns the text of every file, and "" for every folder.
func (d disk) snapshot() map[string]string {
	files := map[string]string{}
	d.must(fs.WalkDir(os.DirFS(d.root), ".", func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(filepath.Join(d.root, path))
		files[path] = string(text)
		return err
	}))
	return files
}

func TestRuntimeStaysWhileAnyKernelNeedsIt(t *testing.T) {
	d := disk{t, t.TempDir()}
	a, b := d.tree("a"), d.tree("b")
	const runtime = "gen/internal/rt/rt.go"
	d.must(a.Apply(d.changes(a, map[string]string{"gen/x/internal/kernel/k.s": a.Header("f.go"), runtime: SharedHeader})))
	d.must(b.Apply(d.changes(b, map[string]string{"gen/y/internal/kernel/k.s": b.Header("f.go"), runtime: SharedHeader})))
	d.must(a.Apply(d.changes(a, nil)))
	if files := d.snapshot(); files[runtime] == "" || files["gen/y/internal/kernel/k.s"] == "" {
		t.Errorf("one package deleted what the other needs, leaving %q", files)
	}
	d.must(b.Apply(d.changes(b, nil)))
	if _, ok := d.snapshot()["gen"]; ok {
		t.Errorf("output is left: %q", d.snapshot())
	}
}

func TestUnchangedFilesAreLeftAlone(t *testing.T) {
	d := disk{t, t.TempDir()}
	tree := d.tree(".")
	d.write("gen/x/x.go", tree.Header("f.go")+"\r\npackage x\r\n")
	d.write("gen/x/x_test.go", "package x\n\n"+tree.Header("f.go"))
	if changes := d.changes(tree, map[string]string{"gen/x/x.go": tree.Header("f.go") + "\npackage x\n"}); len(changes) > 0 {
		t.Errorf("got changes %q", changes)
	}
}

func TestFailureUndoesEverything(t *testing.T) {
	for name, obstacle := range map[string]string{
		"while writing":  "gen/z",             // a file where a folder must go
		"while renaming": "gen/z/z.go/inside", // a folder where a file must go
	} {
		t.Run(name, func(t *testing.T) {
			d := disk{t, t.TempDir()}
			tree := d.tree(".")
			header := tree.Header("f.go")
			d.write("gen/changed/c.go", header+"\nold")
			d.write("gen/orphan/o.go", header)
			changes := d.changes(tree, map[string]string{"gen/added/a.go": header, "gen/changed/c.go": header, "gen/z/z.go": header})
			d.write(obstacle, "mine")
			before := d.snapshot()
			if err := tree.Apply(changes); err == nil {
				t.Error("Apply succeeded")
			}
			if after := d.snapshot(); !maps.Equal(before, after) {
				t.Errorf("the disk went from\n%q to\n%q", before, after)
			}
		})
	}
}

func TestCUDARuntimeStaysWhileAnyEntryImportsIt(t *testing.T) {
	d := disk{t, t.TempDir()}
	a, b := d.tree("a"), d.tree("b")
	runtimes := []string{"gen/device/device.go", "gen/internal/cuda/driver/lazy.c", "gen/internal/rt/rt.go"}
	files := map[string]string{"gen/x/x.go": a.Header("f.go") + "\npackage x\nimport \"m/gen/internal/cuda\""}
	for _, name := range runtimes {
		files[name] = SharedHeader
	}
	d.must(a.Apply(d.changes(a, files)))
	if changes := d.changes(b, nil); len(changes) > 0 {
		t.Errorf("one package would delete what the other needs: %q", changes)
	}
	d.must(a.Apply(d.changes(a, nil)))
	if _, ok := d.snapshot()["gen"]; ok {
		t.Errorf("output is left: %q", d.snapshot())
	}
}
