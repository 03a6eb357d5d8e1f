package rewrite

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/futgen/futgen/generator/load"
)

// A namespace hands out the names of one generated file. None of them hides, or is hidden by, a name of the source.
type namespace struct {
	path    string            // the import path of the file's package
	source  *types.Scope      // of the source package
	locals  []map[string]bool // for each copy in the file, the names that it declares
	taken   map[string]bool   // all others
	given   map[string]string // by the key they were asked for with
	imports []importSpec
}

type importSpec struct {
	path     string
	declared string // the name in the package clause
	name     string // the name in the importing file
}

func newNamespace(path string, source *types.Package) *namespace {
	return &namespace{path: path, source: source.Scope(), taken: map[string]bool{"init": true, "main": true}, given: map[string]string{}}
}

func (ns *namespace) isLocal(name string) bool {
	return slices.ContainsFunc(ns.locals, func(names map[string]bool) bool { return names[name] })
}

func (ns *namespace) isFree(name string) bool {
	return !ns.taken[name] && !token.IsKeyword(name) && types.Universe.Lookup(name) == nil && ns.source.Lookup(name) == nil && !ns.isLocal(name)
}

// name returns the name for key, and whether it is new: the first free choice, or else the last with a number.
func (ns *namespace) name(key string, choices ...string) (name string, isNew bool) {
	if name, ok := ns.given[key]; ok {
		return name, false
	}
	for i := 0; name == "" || !ns.isFree(name); i++ {
		if last := len(choices) - 1; i <= last {
			name = choices[i]
		} else {
			name = choices[last] + strconv.Itoa(i-last+1)
		}
	}
	ns.taken[name], ns.given[key] = true, name
	return name, true
}

// local returns a name for a variable. Declarations that ask with the same choices share it.
func (ns *namespace) local(choices ...string) string {
	name, _ := ns.name("local "+choices[0], choices...)
	return name
}

// imported returns the name under which the file imports a package.
func (ns *namespace) imported(pkg *types.Package, choices ...string) string {
	path := pkg.Path()
	if !load.Visible(path, ns.path) || path == ns.path {
		refuse("it needs %s, which the generated package cannot import", path)
	}
	name, isNew := ns.name("import "+path, choices...)
	if isNew {
		ns.imports = append(ns.imports, importSpec{path, pkg.Name(), name})
	}
	return name
}

// importDecl returns the declaration of imports, with the standard library in a group of its own.
func importDecl(imports []importSpec, module string) string {
	if len(imports) == 0 {
		return ""
	}
	moduleRoot, _, _ := strings.Cut(module, "/")
	var standard, others strings.Builder
	for _, spec := range slices.SortedFunc(slices.Values(imports), func(a, b importSpec) int { return cmp.Compare(a.path, b.path) }) {
		group := &standard
		if root, _, _ := strings.Cut(spec.path, "/"); root == moduleRoot || strings.Contains(root, ".") {
			group = &others
		}
		fmt.Fprintf(group, "%s %q\n", spec.alias(), spec.path)
	}
	return fmt.Sprintf("\nimport (\n%s\n%s)\n", &standard, &others)
}

// alias returns the name to write before the path, which is none if it goes without saying.
func (s importSpec) alias() string {
	if s.name == s.declared && s.name == path.Base(s.path) {
		return ""
	}
	return s.name
}

func upperFirst(name string) string { return mapFirst(unicode.ToUpper, name) }
func lowerFirst(name string) string { return mapFirst(unicode.ToLower, name) }

func mapFirst(f func(rune) rune, name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(f(first)) + name[size:]
}

// camel joins words into one name, keeping the case of the first.
func camel(first string, rest ...string) string {
	for _, word := range rest {
		first += upperFirst(word)
	}
	return first
}
