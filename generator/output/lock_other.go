//go:build !(darwin || dragonfly || freebsd || illumos || linux || netbsd || openbsd || windows)

package output

// lock does nothing on a system that cannot lock a folder. There, runs in one module must not overlap.
func lock(string) (unlock func(), err error) { return func() {}, nil }
