package trial

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// suffixes are what each derivative directive adds to the name of an entry.
var suffixes = map[string]string{"grad": "Grad", "vjp": "VJP", "jvp": "JVP", "hvp": "HVP"}

// derivativeOf returns the fields of the driver.Derivative for one directive of f, or "" if f lacks it.
func derivativeOf(f *ast.FuncDecl, folder, mode string) string {
	named := func(mode string) []string {
		for _, comment := range f.Doc.List {
			if names, ok := strings.CutPrefix(comment.Text, "//futgen:"+mode+" "); ok {
				return strings.Fields(names)
			}
		}
		return nil
	}
	if named(mode) == nil {
		return ""
	}
	fields := f.Type.Params.List
	if f.Recv != nil {
		fields = slices.Concat(f.Recv.List, fields)
	}
	var params []string
	for _, field := range fields {
		for _, id := range field.Names {
			params = append(params, id.Name)
		}
	}
	var positions []int
	for _, name := range named(mode) {
		positions = append(positions, slices.Index(params, name))
	}
	function := folder + "_." + f.Name.Name
	text := fmt.Sprintf("Mode: %q, Params: %#v, Func: %s", mode, positions, function+suffixes[mode])
	if mode != "jvp" && slices.Equal(named("jvp"), named(mode)) {
		text += ", Forward: " + function + suffixes["jvp"]
	}
	return text
}
