package generator

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	needsRuntime := false
	for _, j := range jobs {
		folder := filepath.Join(r.Out, j.entry.Package)
		if j.err == nil {
			inSource = append(inSource, j.plan.Unmet...)
			j.err = r.guarded(j.entry, func() (err error) {
				files[filepath.Join(folder, fileName(j.entry))], err = r.rewriter.Write(j.plan, j.header)
				return err
			})
		}
		if errs, ok := errors.AsType[load.Diagnostics](j.err); ok {
			inSource = append(inSource, errs...)
		} else {
			crashes = append(crashes, j.err)
		}
		add(filepath.Join(folder, rewrite.KernelFolder), j.kernel)
		needsRuntime = needsRuntime || len(j.kernel) > 0
	}
	if err := errors.Join(inSource.Err(), errors.Join(crashes...)); err != nil {
		return nil, err
	}
	bridge, err := r.rewriter.Bridge(output.SharedHeader)
	if err != nil {
		return nil, err
	}
	add(r.Dir, bridge)
	var needed []string
	if needsRuntime {
		needed = append(needed, rewrite.RuntimeFolder)
	}
	if slices.ContainsFunc(jobs, func(j *job) bool { return len(j.entry.Derivatives) > 0 }) {
		needed = append(needed, rewrite.ShadowFolder)
	}
	for _, folder := range needed {
		runtime, err := runtimeFiles(path.Base(folder))
		if err != nil {
			return nil, err
		}
		add(filepath.Join(r.Out, folder), runtime)
	}
	return files, nil
}

// fileName returns the name of an entry's file. Without underscores, no ending such as _js or _test constrains it.
func fileName(entry *load.Entry) string {
	return strings.ToLower(strings.ReplaceAll(entry.Package, "_", "")) + ".go"
}

// runtimeFiles returns the files of a runtime package by name, without its tests.
func runtimeFiles(pkg string) (map[string][]byte, error) {
	names, err := fs.Glob(runtimes.Files, pkg+"/*")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := runtimes.Files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		// futgen itself may have been built from a checkout with CRLF.
		files[path.Base(name)] = []byte(output.SharedHeader + "\n\n" + strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	return files, nil
}
