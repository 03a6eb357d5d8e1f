package runtimes

import (
	"go/parser"
	"go/token"
	"io/fs"
	"strconv"
	"strings"
	"testing"
)

// Whatever a copied file imports becomes a requirement of the user's module.
func TestCopiedFilesAreSelfContained(t *testing.T) {
	names, err := fs.Glob(Files, "*/*.go")
	below, _ := fs.Glob(Files, "*/*/*.go")
	names = append(names, below...)
	if err != nil || len(names) == 0 {
		t.Fatalf("the files are %v: %v", names, err)
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := Files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			tagged := strings.HasPrefix(string(text), "//go:build cuda ")
			allowed := path == "golang.org/x/sys/cpu" || strings.HasPrefix(path, Path+"/") || tagged && strings.HasPrefix(path, "gorgonia.org/cu")
			if strings.Contains(path, ".") && !allowed || path == "C" && !tagged {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}
