package output

import "os"

// LockSource waits for any other run on the same package, which might write into it while this one reads it.
func (t *Tree) LockSource() (unlock func(), err error) { return lock(t.source) }

// LockOutput waits for any other run that is writing in the module, since it may share the output folder.
// It comes after LockSource.
func (t *Tree) LockOutput(moduleRoot string) (unlock func(), err error) {
	root, err := os.Stat(moduleRoot)
	if err != nil {
		return nil, err
	}
	if source, err := os.Stat(t.source); err == nil && os.SameFile(root, source) {
		return func() {}, nil
	}
	return lock(moduleRoot)
}
