package rewrite

import (
	"fmt"
	"go/types"
	"path"

	"github.com/futgen/futgen/generator/load"
)

// An entry with the option as= is copied in place: into a file of the source package, where it needs no bridge.
// Go does not let that package import the output's internal folders. So the kernel package is not in one, and passes
// on the little that a copy needs of the runtime.

// KernelFolder returns where the kernel package of an entry lies, below the entry's folder.
func KernelFolder(entry *load.Entry) string {
	if entry.InPlace {
		return "kernel"
	}
	return "internal/kernel"
}

// Operands returns the file through which an entry in place reaches the runtime. It belongs in the kernel package.
func (r *Rewriter) Operands(header string) ([]byte, error) {
	return skeleton{Header: header, Source: r.pkg.OutPath + "/" + RuntimeFolder}.render("operands.go.tmpl")
}

// kernel returns the qualifier of the kernel package.
func (f *entryFile) kernel() string {
	kernel := types.NewPackage(path.Join(f.pkg.ImportPath(f.entry), KernelFolder(f.entry)), "kernel")
	if f.entry.InPlace { // a test, or a file for another platform, may well declare the name kernel
		return f.names.imported(kernel, "futgenkernel")
	}
	return f.names.imported(kernel, "kernel", "compiled")
}

// rt returns the qualified name of a function of the runtime.
func (f *entryFile) rt(name string) string {
	if f.entry.InPlace {
		return f.kernel() + "." + name
	}
	return f.names.imported(types.NewPackage(f.pkg.OutPath+"/"+RuntimeFolder, "rt"), "rt", "futgenrt") + "." + name
}

// declared returns the name for a package-level declaration, and whether it is new. In place, the name must also differ
// from those of other entries, and from whatever the files that are not loaded declare.
func (f *entryFile) declared(key, want string) (name string, isNew bool) {
	if f.entry.InPlace {
		prefixed := camel("futgen", f.entry.Package, want)
		want, _ = f.bridge.names.name(fmt.Sprint(f.entry.Package, " ", key), prefixed)
	}
	return f.names.name(key, want)
}

// selfName returns what the copy of the entry calls in order to recur, or "" if it must call the source.
func (f *entryFile) selfName() string {
	if !f.entry.InPlace || f.entry.Decl.Recv == nil {
		if f.names.isLocal(f.entry.Name) {
			return ""
		}
		return f.entry.Name
	}
	switch recv := receiverType(f.entry.Func); {
	case isGeneric(f.entry.Func) || f.names.isLocal(typeName(recv)):
		return ""
	case isPointer(recv):
		return "(*" + typeName(recv) + ")." + f.entry.Name
	default:
		return typeName(recv) + "." + f.entry.Name
	}
}
