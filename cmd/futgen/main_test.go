package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmdtest"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the transcripts")

// TestTranscripts runs testdata/*.ct, each in a fresh module named example.com/m.
func TestTranscripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(testdata) // so that a subtest is named after its file alone
	suite, err := cmdtest.Read(".")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOWORK", "off")
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-trimpath") // so that the build cache serves the next run
	suite.Setup = func(dir string) error { return makeModule(filepath.Join(testdata, "../../.."), "example.com/m", dir) }
	suite.Commands["futgen"] = cmdtest.InProcessProgram("futgen", func() int { return run(os.Args[1:], os.Stdout, os.Stderr) })
	suite.Commands["go"] = func(args []string, _ string) ([]byte, error) { return exec.Command("go", args...).CombinedOutput() }
	suite.Commands["tree"] = tree
	suite.Commands["rm"] = func(args []string, _ string) ([]byte, error) { return nil, os.RemoveAll(args[0]) }
	suite.Commands["unpack"] = func(args []string, _ string) ([]byte, error) {
		return nil, unpack(filepath.Join(testdata, args[0]+".txtar"), args[1], ".")
	}
	suite.Commands["usefutgen"] = func([]string, string) ([]byte, error) { return nil, useFutgen(filepath.Join(testdata, "../../..")) }
	suite.Run(t, *update)
}

// makeModule makes dir a module with the requirements of the clone at root, among which are those of the runtime.
func makeModule(root, path, dir string) error {
	mod, errMod := os.ReadFile(filepath.Join(root, "go.mod"))
	sums, errSums := os.ReadFile(filepath.Join(root, "go.sum"))
	mod = fmt.Appendf(nil, "module %s\n\ngo 1.26.0\n\n%s", path, regexp.MustCompile(`(?s)require \(.*\)\n`).Find(mod))
	return errors.Join(errMod, errSums, os.WriteFile(filepath.Join(dir, "go.mod"), mod, 0o666), os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
}

// useFutgen lets the current module import the packages of the clone at root.
func useFutgen(root string) error {
	const path = "github.com/futgen/futgen"
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	mod = bytes.Replace(mod, []byte("module "+path), []byte("module example.com/m"), 1)
	return errors.Join(err, os.WriteFile("go.mod", fmt.Appendf(mod, "require %s v0.0.0\nreplace %[1]s => %q\n", path, root), 0o666))
}

// unpack copies one folder of an archive into dir.
func unpack(archive, folder, dir string) error {
	files, err := txtar.ParseFile(archive)
	if err != nil {
		return err
	}
	for _, f := range files.Files {
		if name, ok := strings.CutPrefix(f.Name, folder+"/"); ok {
			name = filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
				return err
			}
			if err := os.WriteFile(name, f.Data, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// tree lists the files and the empty folders below the current folder. A copy of a runtime is listed as its folder.
func tree([]string, string) (list []byte, err error) {
	err = fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "/internal/rt") || strings.HasSuffix(path, "/internal/cuda") {
			list = fmt.Appendln(list, path+"/")
			return fs.SkipDir
		}
		if below, _ := os.ReadDir(path); len(below) == 0 && path != "go.mod" && path != "go.sum" {
			list = fmt.Appendln(list, path)
		}
		return err
	})
	return list, err
}
