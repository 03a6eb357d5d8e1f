package trial

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A hunt would spend most of its time starting Go's compiler, for two packages an entry and again for futgen_seq.
// So it merges the entries into one package and their kernels into another, and gives each name its entry as a suffix.
// A function that futgen_seq replaces is kept in both forms, and chooses when it is called.

// merged is the folder under gen that takes the place of the others.
const merged = "merged"

// kernelFolder is within that of an entry.
const kernelFolder = "internal/kernel"

// A merger moves one entry's files.
type merger struct {
	*Module
	pkg, entry string
	target     build.Context
}

// An edit puts text in place of some bytes of a file.
type edit struct {
	at, length int
	text       string
}

func (m merger) run() error {
	for _, folder := range []string{kernelFolder, "."} {
		if err := m.move(folder); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(m.dir, m.pkg, "gen", m.entry))
}

var assemblyName = regexp.MustCompile(`·\w+`)

func (m merger) move(folder string) error {
	dir := filepath.Join(m.dir, m.pkg, "gen", m.entry, folder)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	texts, files := map[string][]byte{}, map[string]*ast.File{}
	for _, entry := range entries {
		name := entry.Name()
		match, err := m.target.MatchFile(dir, name)
		if err != nil {
			return err
		}
		if !match && name != "sequential.go" && filepath.Ext(name) != ".cu" {
			continue
		}
		if texts[name], err = os.ReadFile(filepath.Join(dir, name)); err == nil && filepath.Ext(name) == ".go" {
			files[name], err = parser.ParseFile(token.NewFileSet(), name, texts[name], parser.SkipObjectResolution)
		}
		if err != nil {
			return err
		}
	}
	relocate := strings.NewReplacer("/gen/"+m.entry+"/", "/gen/"+merged+"/", "//go:embed ", "//go:embed "+m.entry+"_", "//go:build futgen_seq\n", "")
	for name, text := range texts {
		if files[name] != nil {
			text = []byte(relocate.Replace(string(apply(text, m.edits(files, name)))))
		} else if filepath.Ext(name) == ".s" {
			text = assemblyName.ReplaceAll(text, []byte("${0}_"+m.entry))
		}
		if err := m.write(filepath.Join(m.pkg, "gen", merged, folder, m.entry+"_"+name), text); err != nil {
			return err
		}
	}
	return nil
}

// edits returns the changes to one of the files of a package.
func (m merger) edits(files map[string]*ast.File, name string) (edits []edit) {
	file, suffixes := files[name], map[string]string{}
	insert := func(pos token.Pos, text string) { edits = append(edits, edit{int(pos - file.FileStart), 0, text}) }
	for _, f := range files {
		for _, declared := range declarations(f) {
			suffixes[declared] = "_" + m.entry
		}
	}
	switch {
	case name == "sequential.go":
		for _, declared := range declarations(file) {
			suffixes[declared] += "_alone"
		}
	case name == "multicore.go":
		insert(file.Name.End(), fmt.Sprintf("; import %q", futgenPath+"/generator/trial/probe"))
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && slices.Contains(declarations(files["sequential.go"]), f.Name.Name) {
				insert(f.Body.Lbrace+1, "if probe.Sequential { "+forward(f, suffixes[f.Name.Name]+"_alone")+" }")
			}
		}
	case file.Name.Name == m.entry:
		edits = append(edits, edit{int(file.Name.Pos() - file.FileStart), len(m.entry), merged})
	}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if from, ok := n.X.(*ast.Ident); ok && from.Name == "kernel" {
				insert(n.End(), "_"+m.entry)
			}
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			if suffix := suffixes[n.Name]; suffix != "" {
				insert(n.End(), suffix)
			}
		}
		return true
	}
	ast.Inspect(file, visit)
	return edits
}

// forward returns statements that leave the work of f to the function whose name has a suffix.
func forward(f *ast.FuncDecl, suffix string) string {
	var args []string
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			args = append(args, name.Name)
		}
	}
	call := f.Name.Name + suffix + "(" + strings.Join(args, ", ") + ")"
	if f.Type.Results.NumFields() == 0 {
		return call + "; return"
	}
	return "return " + call
}

func declarations(file *ast.File) (names []string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			names = append(names, decl.Name.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

func apply(text []byte, edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
	var out bytes.Buffer
	done := 0
	for _, e := range edits {
		out.Write(text[done:e.at])
		out.WriteString(e.text)
		done = e.at + e.length
	}
	return append(out.Bytes(), text[done:]...)
}
