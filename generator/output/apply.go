package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A transaction remembers how to take back what it has done to the disk.
type transaction struct {
	undo      []func() error
	displaced []string // old files, kept under other names until all is done
}

// Apply makes the changes, or none of them. No reader ever sees a file half written. If it is killed, each file is
// either old or new, and the next call clears away the rest. The caller holds [Tree.LockOutput].
func (t *Tree) Apply(changes []Change) error {
	if err := t.discard(t.leftovers()); err != nil {
		return err
	}
	tx := &transaction{}
	if path, err := tx.run(changes); err != nil {
		errs := []error{t.writeError(path, err)}
		for _, undo := range slices.Backward(tx.undo) {
			errs = append(errs, undo())
		}
		return errors.Join(errs...)
	}
	return t.discard(tx.displaced)
}

// discard deletes files, and the folders of the output that are then empty.
func (t *Tree) discard(paths []string) error {
	var errs []error
	for _, path := range paths {
		errs = append(errs, os.Remove(path))
		// Removing a folder fails unless it is empty, which is where to stop.
		for folder := filepath.Dir(path); len(folder) >= len(t.out) && folder != t.source && removeFolder(folder); {
			folder = filepath.Dir(folder)
		}
	}
	return errors.Join(errs...)
}

// removeFolder removes an empty folder, but not a link to one.
func removeFolder(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && info.IsDir() && os.Remove(folder) == nil
}

const hiddenSuffix = ".futgen-tmp"

// hidden returns the name of a file before it is put in place, or after it is taken away. The go command ignores it.
func hidden(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+hiddenSuffix)
}

// leftovers returns the hidden files of runs that were killed. Only their names tell them, since they may be cut short.
func (t *Tree) leftovers() (paths []string) {
	folders := []string{t.source}
	for _, folder := range slices.Concat(cpuRuntimes, cudaRuntimes) {
		folders = append(folders, filepath.Join(t.out, folder))
	}
	for _, entry := range t.entryFolders() {
		for _, below := range belowEntry {
			folders = append(folders, filepath.Join(entry, below))
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // most are absent
		for _, entry := range entries {
			if name := entry.Name(); entry.Type().IsRegular() && name[0] == '.' && strings.HasSuffix(name, hiddenSuffix) {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
	}
	return paths
}

// run writes every new file under a hidden name, which is where nearly all failures occur, and only then renames.
func (tx *transaction) run(changes []Change) (failed string, err error) {
	for _, c := range changes {
		if c.New != nil {
			if err := tx.create(hidden(c.Path), c.New); err != nil {
				return c.Path, err
			}
		}
	}
	for _, c := range changes {
		if err := tx.commit(c); err != nil {
			return c.Path, err
		}
	}
	return "", nil
}

func (tx *transaction) create(path string, text []byte) error {
	if err := tx.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error {
		if _, err := os.Lstat(path); err != nil {
			return nil
		}
		return os.Remove(path)
	})
	return os.WriteFile(path, text, 0o666)
}

func (tx *transaction) makeFolder(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := tx.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error { return os.Remove(folder) })
	return nil
}

func (tx *transaction) commit(c Change) error {
	aside := hidden(c.Path)
	if c.New == nil {
		if err := os.Rename(c.Path, aside); err != nil {
			return err
		}
		tx.displaced = append(tx.displaced, aside)
		tx.undo = append(tx.undo, func() error { return os.Rename(aside, c.Path) })
		return nil
	}
	if err := os.Rename(aside, c.Path); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error {
		if c.Old == nil {
			return os.Remove(c.Path)
		}
		if err := os.WriteFile(aside, c.Old, 0o666); err != nil {
			return err
		}
		return os.Rename(aside, c.Path)
	})
	return nil
}
