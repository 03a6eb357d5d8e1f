package generator

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/explain"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/output"
	"github.com/futgen/futgen/generator/rewrite"
	"github.com/futgen/futgen/runtimes"
)

// assemble returns every file of the output by its absolute path, or the errors of all the jobs.
func (r *run) assemble(jobs []*job) (map[string][]byte, error) {
	files := map[string][]byte{}
	add := func(folder string, texts map[string][]byte) {
		for name, text := range texts {
			files[filepath.Join(folder, name)] = text
		}
	}
	var inSource load.Diagnostics
	var crashes []error
	hasKernel := false
	for _, j := range jobs {
		folder := filepath.Join(r.Out, j.entry.Package)
		if j.err == nil {
			inSource = append(inSource, explain.Reword(r.pkg, j.entry, j.plan.Unmet)...)
			j.err = r.guarded(j.entry, func() error { return r.writeEntry(j, files) })
		}
		if errs, ok := errors.AsType[load.Diagnostics](j.err); ok {
			inSource = append(inSource, errs...)
		} else {
			crashes = append(crashes, j.err)
		}
		add(filepath.Join(folder, rewrite.KernelFolder(j.entry)), j.kernel)
		hasKernel = hasKernel || len(j.kernel) > 0
	}
	if err := errors.Join(inSource.Err(), errors.Join(crashes...)); err != nil {
		return nil, err
	}
	bridge, err := r.rewriter.Bridge(output.SharedHeader)
	if err != nil {
		return nil, err
	}
	add(r.Dir, bridge)
	imported := importsOf(files)
	imports := func(folder string) bool { return slices.Contains(imported, r.pkg.OutPath+"/"+runtimeFolders[folder]) }
	var needed []string
	if imports("cuda") {
		needed = []string{"rt", "cuda", "device"}
	} else if hasKernel {
		needed = []string{"rt"}
	}
	for _, folder := range []string{"check", "shadow"} {
		if imports(folder) {
			needed = append(needed, folder)
		}
	}
	for _, folder := range needed {
		if err := r.copyRuntime(files, folder); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// runtimeFolders says where in the output each folder of package runtimes is copied.
var runtimeFolders = map[string]string{
	"rt": rewrite.RuntimeFolder, "cuda": rewrite.CUDAFolder, "device": rewrite.DeviceFolder,
	"check": rewrite.CheckFolder, "shadow": rewrite.ShadowFolder,
}

// copyRuntime adds the files of one folder of package runtimes, without its tests.
func (r *run) copyRuntime(files map[string][]byte, folder string) error {
	changes := []string{"\r\n", "\n"} // futgen itself may have been built from a checkout with CRLF
	for from, to := range runtimeFolders {
		changes = append(changes, `"`+runtimes.Path+"/"+from, `"`+r.pkg.OutPath+"/"+to)
	}
	header := output.SharedHeader + "\n\n"
	if folder == "check" { // it ranges over functions, whichever version the module asks for
		header += "//go:build " + rewrite.CheckTag + " && go1.23\n\n"
	}
	relocate := strings.NewReplacer(changes...)
	return fs.WalkDir(runtimes.Files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := runtimes.Files.ReadFile(name)
		path := filepath.Join(r.Out, runtimeFolders[folder], strings.TrimPrefix(name, folder))
		files[path] = []byte(header + relocate.Replace(string(text)))
		return err
	})
}
