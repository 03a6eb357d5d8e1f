package cuda

import (
	"errors"
	"runtime"
	"sync"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

var errLost = errors.New("a call failed after it had begun to write the slice")

// A span is some bytes of host memory.
type span struct {
	host unsafe.Pointer
	size int64
}

func spanOf[T any](s []T) span { return span{dataOf(s), sizeOf(s)} }

func (s span) offset(p unsafe.Pointer) int64 { return int64(uintptr(p) - uintptr(s.host)) }
func (s span) holds(t span) bool             { return s.offset(t.host) >= 0 && s.offset(t.host)+t.size <= s.size }
func (s span) meets(t span) bool             { return s.offset(t.host) > -t.size && s.offset(t.host) < s.size }

// join returns the least span that holds two that meet.
func (s span) join(t span) span {
	if s.offset(t.host) < 0 {
		s, t = t, s
	}
	return span{s.host, max(s.size, s.offset(t.host)+t.size)}
}

// A mirror is host memory whose copy on the device outlives calls. Either of the two may be out of date.
type mirror struct {
	span

	mutex            sync.Mutex
	users            int // the slices and calls that need the block
	block            block
	skew             Ptr // from the block's start to the copy, which keeps the host's alignment
	onHost, onDevice bool
}

// newMirror returns a mirror whose contents are on the host.
func newMirror(s span) *mirror {
	m := &mirror{span: s, skew: Ptr(uintptr(s.host) % blockAlignment), onHost: true}
	runtime.SetFinalizer(m, func(m *mirror) { pool.give(m.block) })
	return m
}

// mirrorOfBlock returns a mirror whose contents are in a block, which it takes over.
func mirrorOfBlock(s span, b block) *mirror {
	m := newMirror(s)
	m.block, m.skew, m.onHost, m.onDevice = b, 0, false, true
	return m
}

// device returns where the copy is. It does not change between toDevice and release.
func (m *mirror) device() Ptr { return m.block.start + m.skew }

func (m *mirror) retain() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.users++
}

// release undoes retain. The last user frees the block.
func (m *mirror) release() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.users--; m.users == 0 {
		pool.give(m.block)
		m.block, m.onDevice = block{}, false
	}
}

// toDevice brings the device's copy up to date. The context must be current.
func (m *mirror) toDevice(pos string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	switch {
	case m.onDevice:
		return nil
	case !m.onHost:
		return errLost
	}
	return m.fill(pos, m.host)
}

// fill uploads the device's copy from anywhere.
func (m *mirror) fill(pos string, from unsafe.Pointer) (err error) {
	if m.block == (block{}) {
		if m.block, err = pool.take(int64(m.skew) + m.size); err != nil {
			return err
		}
	}
	err = upload(pos, m.device(), from, m.size)
	m.onDevice = err == nil
	return err
}

// read copies some of the contents, from wherever they are current.
func (m *mirror) read(pos string, to unsafe.Pointer, offset, size int64) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.onHost {
		move(to, unsafe.Add(m.host, offset), size)
		return nil
	}
	return m.fetch(pos, to, offset, size)
}

func (m *mirror) fetch(pos string, to unsafe.Pointer, offset, size int64) error {
	if !m.onDevice {
		return errLost
	}
	if err := driver.Enter(); err != nil {
		return err
	}
	defer driver.Leave()
	return download(pos, to, m.device()+Ptr(offset), size)
}

// toHost brings the host's copy up to date, for code that may change it.
func (m *mirror) toHost(pos string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.block.alias == m.host { // Go code may now keep it for as long as it likes
		m.block.alias = nil
	}
	if !m.onHost {
		if err := m.fetch(pos, m.host, 0, m.size); err != nil {
			return err
		}
	}
	m.onHost, m.onDevice = true, false
	return nil
}

func (m *mirror) changedOnDevice() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.onHost, m.onDevice = false, true
}

// spoil records that the device's copy is wrong.
func (m *mirror) spoil() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.onDevice = false
}
