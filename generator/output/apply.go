package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A transaction remembers how to take back what it has done to the disk.
type transaction struct {
	undo      []func() error
	displaced []string // old files, kept under other names until all is done
}

// Apply makes the changes, or none of them. No reader ever sees a file half written.
func (t *Tree) Apply(changes []Change) error {
	tx := &transaction{}
	if path, err := tx.run(changes); err != nil {
		errs := []error{t.writeError(path, err)}
		for _, undo := range slices.Backward(tx.undo) {
			errs = append(errs, undo())
		}
		return errors.Join(errs...)
	}
	var errs []error
	for _, path := range tx.displaced {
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

// run writes every new file under a hidden name, which is where nearly all failures occur, and only then renames.
func (tx *transaction) run(changes []Change) (failed string, err error) {
	for _, c := range changes {
		if c.New != nil {
			if err := tx.create(hidden(c.Path, "new"), c.New); err != nil {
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

// hidden returns a name beside path that the go command ignores, and that no concurrent run uses.
func hidden(path, role string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+role+strconv.Itoa(os.Getpid()))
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
	if c.New == nil {
		kept := hidden(c.Path, "old")
		if err := os.Rename(c.Path, kept); err != nil {
			return err
		}
		tx.displaced = append(tx.displaced, kept)
		tx.undo = append(tx.undo, func() error { return os.Rename(kept, c.Path) })
		return nil
	}
	if err := os.Rename(hidden(c.Path, "new"), c.Path); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error {
		if c.Old == nil {
			return os.Remove(c.Path)
		}
		return os.WriteFile(c.Path, c.Old, 0o666)
	})
	return nil
}
