// Package output keeps the generated files on disk in step with what a run produced.
//
// futgen owns exactly the files that carry its header. It replaces them, deletes those that it no
// longer produces, and refuses to overwrite any other. A run changes either everything or nothing,
// and runs that might meet take turns.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Tree is the place of one source package's output.
type Tree struct {
	source, out   string // absolute
	sourceFromOut string // with slashes
}

// NewTree returns the tree for the package in the folder source, whose output goes to the folder out.
// Both paths are absolute.
func NewTree(source, out string) (*Tree, error) {
	rel, err := filepath.Rel(out, source)
	return &Tree{source, out, filepath.ToSlash(rel)}, err
}

// A Change makes one file current.
type Change struct {
	Path string // absolute
	Old  []byte // nil if the file is missing
	New  []byte // nil if it is to be deleted
}

// Describe says what is wrong with the file as it is.
func (t *Tree) Describe(c Change) string {
	switch {
	case c.Old == nil:
		return t.show(c.Path) + " is missing"
	case c.New == nil:
		return t.show(c.Path) + " is no longer generated"
	}
	return t.show(c.Path) + " is stale"
}

// show returns a path as seen from the source package.
func (t *Tree) show(path string) string {
	if rel, err := filepath.Rel(t.source, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// A generated file is one on disk that carries the header.
type generated struct {
	path   string
	source string // the source file that its header names, if any
	cuda   bool   // it imports the CUDA runtime
}

// The places where futgen writes, besides the source package.
var (
	belowEntry   = []string{".", "kernel", "internal/kernel", "internal/source"}
	cpuRuntimes  = []string{"internal/rt", "internal/check", "internal/shadow"}
	cudaRuntimes = []string{"internal/cuda", "internal/cuda/driver", "internal/cuda/compat", "device"}
)

// isCode reports whether futgen writes files of the kind that name has. A backup, or a note, may hold its header too.
func isCode(name string) bool {
	return name[0] != '.' && slices.Contains([]string{".go", ".s", ".c", ".h", ".cu", ".cuh"}, filepath.Ext(name))
}

// find returns the generated files directly in folder.
// What cannot be read is not known to be futgen's, and is left alone.
func find(folder string) (files []generated) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !entry.Type().IsRegular() || !isCode(entry.Name()) {
			continue
		}
		if text, err := os.ReadFile(path); err == nil {
			if source, ok := readHeader(text); ok {
				files = append(files, generated{path, source, bytes.Contains(text, []byte(`/internal/cuda"`))})
			}
		}
	}
	return files
}

// findOfEntry returns the generated files in an entry's folder, and in those that futgen makes below it.
func findOfEntry(folder string) (files []generated) {
	for _, below := range belowEntry {
		files = append(files, find(filepath.Join(folder, below))...)
	}
	return files
}

// SourcePrefix starts the name of each file that futgen writes into the source package.
const SourcePrefix = "0_futgen_"

// Bridges returns the paths of the files that earlier runs wrote into the source package.
func (t *Tree) Bridges() (paths []string) {
	entries, _ := os.ReadDir(t.source) // loading the package reports a folder that cannot be read
	for _, entry := range entries {
		if path := filepath.Join(t.source, entry.Name()); strings.HasPrefix(entry.Name(), SourcePrefix) && isCode(entry.Name()) {
			if text, err := os.ReadFile(path); err == nil && t.checkOwner(path, text) == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// entryFolders returns the paths in the output folder, any of which may be an entry's.
func (t *Tree) entryFolders() (folders []string) {
	entries, _ := os.ReadDir(t.out) // absent before the first run
	for _, entry := range entries {
		folders = append(folders, filepath.Join(t.out, entry.Name()))
	}
	return folders
}

// owned returns the files on disk that are this package's to delete.
// It looks only where futgen writes, and so never into the output of a package further down.
func (t *Tree) owned() []string {
	paths := t.Bridges()
	runtimeInUse, cudaInUse := false, false // by other packages
	for _, folder := range t.entryFolders() {
		for _, f := range findOfEntry(folder) {
			if f.source != "" && !t.isForeign(f.source) {
				paths = append(paths, f.path)
			} else if f.source != "" {
				runtimeInUse = runtimeInUse || f.cuda || filepath.Dir(f.path) != folder
				cudaInUse = cudaInUse || f.cuda
			}
		}
	}
	var runtimes []string
	if !runtimeInUse {
		runtimes = append(runtimes, cpuRuntimes...)
	}
	if !cudaInUse {
		runtimes = append(runtimes, cudaRuntimes...)
	}
	for _, folder := range runtimes {
		for _, f := range find(filepath.Join(t.out, folder)) {
			if f.source == "" {
				paths = append(paths, f.path)
			}
		}
	}
	return paths
}

// isForeign reports whether a header names a file of another package, which shares the output folder.
// If that file is gone, its output is anyone's to clear away.
func (t *Tree) isForeign(source string) bool {
	path := t.sourcePath(source)
	_, err := os.Stat(path)
	return filepath.Dir(path) != t.source && err == nil
}

// checkOwner returns an error unless the file at path, which holds text, is this package's to replace.
func (t *Tree) checkOwner(path string, text []byte) error {
	source, ok := readHeader(text)
	switch {
	case !ok && len(bytes.TrimSpace(text)) > 0:
		return fmt.Errorf("%s was not written by futgen, which will not overwrite it; move it, or choose another place with package= or -o", t.show(path))
	case source != "" && t.isForeign(source):
		return fmt.Errorf("%s was generated from %s; choose another name with //futgen:entry package=NAME",
			t.show(path), t.show(t.sourcePath(source)))
	}
	return nil
}

// Changes returns what it takes for the output to be exactly files, which are keyed by absolute path.
func (t *Tree) Changes(files map[string][]byte) (changes []Change, err error) {
	var errs []error
	paths := slices.AppendSeq(t.owned(), maps.Keys(files))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		old, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			changes = append(changes, Change{path, nil, files[path]})
		case err != nil:
			errs = append(errs, t.writeError(path, err))
		case files[path] == nil || !bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), files[path]): // git may check out CRLF
			errs = append(errs, t.checkOwner(path, old))
			changes = append(changes, Change{path, old, files[path]})
		}
	}
	return changes, errors.Join(errs...)
}

// writeError names a file as the user would, and keeps of err only the cause.
func (t *Tree) writeError(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", t.show(path), err)
}
