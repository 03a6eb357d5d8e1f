package cuda

import (
	"slices"
	"sync"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// kept holds the host memory that the program has promised not to change.
var kept keptSet

type keptSet struct {
	mutex   sync.RWMutex
	mirrors []*mirror
}

// Keep promises that s does not change until release is called. The first call that reads it uploads all of it.
func Keep[T any](s []T) (release func()) {
	if !driver.Present || sizeOf(s) == 0 {
		return func() {}
	}
	m := newMirror(spanOf(s))
	m.retain()
	kept.mutex.Lock()
	defer kept.mutex.Unlock()
	kept.mirrors = append(kept.mirrors, m)
	return sync.OnceFunc(func() {
		kept.mutex.Lock()
		defer kept.mutex.Unlock()
		kept.mirrors = slices.DeleteFunc(kept.mirrors, func(other *mirror) bool { return other == m })
		m.release()
	})
}

func (k *keptSet) any() bool {
	k.mutex.RLock()
	defer k.mutex.RUnlock()
	return len(k.mirrors) > 0
}

// retain returns a mirror that holds s, which the caller must release, or nil.
func (k *keptSet) retain(s span) *mirror {
	k.mutex.RLock()
	defer k.mutex.RUnlock()
	for _, m := range k.mirrors {
		if m.holds(s) {
			m.retain()
			return m
		}
	}
	return nil
}
