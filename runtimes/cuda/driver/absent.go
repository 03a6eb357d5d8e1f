//go:build !(cuda && cgo && linux)

package driver

import (
	"errors"
	"unsafe"
)

// Present reports whether this build can reach a GPU. Here it cannot, and each function of present.go fails.
const Present = false

var errAbsent = errors.New("a GPU needs a build for Linux with cgo and -tags cuda")

type (
	Module   struct{}
	Function struct{}
)

func Open() (Device, error) { return Device{}, errAbsent }
func Enter() error          { return errAbsent }
func Leave()                {}
func Wait() error           { return errAbsent }

func Alloc(int64) (Ptr, error)                  { return 0, errAbsent }
func AllocLocked(int64) (unsafe.Pointer, error) { return nil, errAbsent }
func Free(Ptr) error                            { return errAbsent }
func Zero(Ptr, int64) error                     { return errAbsent }
func Copy(_, _ Ptr, _ int64) error              { return errAbsent }
func Upload(Ptr, unsafe.Pointer, int64) error   { return errAbsent }
func Download(unsafe.Pointer, Ptr, int64) error { return errAbsent }

func CompilerVersion() (string, error)                        { return "", errAbsent }
func Compile(_, _ string, _ []string) ([]byte, string, error) { return nil, "", errAbsent }
func Checksum([]byte) (sum [ChecksumSize]byte)                { return sum }
func Load([]byte) (Module, error)                             { return Module{}, errAbsent }
func (Module) Function(string) (*Function, error)             { return nil, errAbsent }
func (*Function) Launch(_, _ int, _ []uint64) error           { return errAbsent }

func Move(to, from unsafe.Pointer, size int64) {
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}
