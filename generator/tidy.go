package generator

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/futgen/futgen/generator/rewrite"
)

// runtimeModules are the modules that the copies of the runtimes import from.
var runtimeModules = []string{"golang.org/x/sys", "gorgonia.org/cu"}

// runtimeLanguage is the earliest version of the language in which those copies compile.
const runtimeLanguage = "1.23"

// adviseTidy says which command the module needs, if the output imports what go.mod or the vendor folder lacks.
func (r *run) adviseTidy(files map[string][]byte) error {
	text, err := os.ReadFile(r.pkg.GoMod)
	if err != nil {
		return err
	}
	mod, err := modfile.ParseLax(r.pkg.GoMod, text, nil)
	if err != nil {
		return err
	}
	if mod.Go != nil && version.Compare("go"+mod.Go.Version, "go"+runtimeLanguage) < 0 && slices.Contains(importsOf(files), r.pkg.OutPath+"/"+rewrite.RuntimeFolder) {
		return r.print(fmt.Sprintf("the output needs go %[1]s, and go.mod says %[2]s; run go mod edit -go=%[1]s, then go generate again\n", runtimeLanguage, mod.Go.Version))
	}
	vendor := filepath.Join(r.pkg.Root, "vendor")
	var unrequired, unvendored []string
	for _, path := range importsOf(files) {
		for _, module := range runtimeModules {
			switch {
			case !strings.HasPrefix(path+"/", module+"/"):
			case !slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == module }):
				unrequired = append(unrequired, module)
			case exists(filepath.Join(vendor, "modules.txt")) && !exists(filepath.Join(vendor, path)):
				unvendored = append(unvendored, module)
			}
		}
	}
	lacking, place, command := unvendored, "the vendor folder", "go mod vendor"
	if len(unrequired) > 0 {
		lacking, place, command = unrequired, "go.mod", "go mod tidy"
		if exists(filepath.Join(vendor, "modules.txt")) {
			command += ", then go mod vendor"
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	return r.print(fmt.Sprintf("the output needs %s, which %s lacks; run %s\n", strings.Join(slices.Compact(lacking), " and "), place, command))
}

// importsOf returns what the Go files among files import, in order.
func importsOf(files map[string][]byte) []string {
	paths := map[string]bool{}
	for name, text := range files {
		if filepath.Ext(name) == ".go" {
			f, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly) // it has been formatted
			for _, spec := range f.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				paths[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
