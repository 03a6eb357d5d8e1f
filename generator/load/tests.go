package load

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
)

// findTestImports marks the entries whose output is imported by the tests within the package.
func (l *loader) findTestImports() {
	found, _ := os.ReadDir(l.config.Dir) // the package has just been read from there
	for _, file := range found {
		if !strings.HasSuffix(file.Name(), "_test.go") {
			continue
		}
		f, err := parser.ParseFile(token.NewFileSet(), filepath.Join(l.config.Dir, file.Name()), nil, parser.ImportsOnly)
		if err != nil || f.Name.Name != l.Types.Name() {
			continue
		}
		for _, path := range importPaths(f) {
			if e := l.entryAt(path); e != nil {
				e.ImportedByTests = true
			}
		}
	}
}
