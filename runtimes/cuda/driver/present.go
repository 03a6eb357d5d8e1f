//go:build cuda && cgo && linux

package driver

/*
#cgo LDFLAGS: -ldl -Wl,--as-needed
#include <stdint.h>
#include <string.h>

// gorgonia.org/cu lacks these.
int cuMemAllocHost_v2(void **memory, size_t size);
int nvrtcGetCUBINSize(void *program, size_t *size);
int nvrtcGetCUBIN(void *program, void *image);
int nvrtcVersion(int *major, int *minor);

static void move(uintptr_t to, uintptr_t from, size_t size) { memcpy((void *)to, (void *)from, size); }
*/
import "C"

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"gorgonia.org/cu"
	"gorgonia.org/cu/nvrtc"

	"github.com/futgen/futgen/runtimes/rt"
)

// Present reports whether this build can reach a GPU.
const Present = true

// context is the device's primary context, which other users of CUDA in the process share. Open sets it.
var context cu.CUContext

// Open loads the driver, once, and describes the device.
func Open() (Device, error) { return open() }

var open = sync.OnceValues(func() (Device, error) {
	device, err := cu.GetDevice(0)
	if err != nil {
		return Device{}, wrap("looking for a device", err)
	}
	major, errMajor := device.Attribute(cu.ComputeCapabilityMajor)
	minor, errMinor := device.Attribute(cu.ComputeCapabilityMinor)
	processors, errProcessors := device.Attribute(cu.MultiprocessorCount)
	if err := errors.Join(errMajor, errMinor, errProcessors); err != nil {
		return Device{}, wrap("asking about the device", err)
	}
	if major < 7 { // the kernels need the threads of a warp to be scheduled independently
		return Device{}, fmt.Errorf("the device has compute capability %d.%d, and 7.0 is needed", major, minor)
	}
	context, err = device.RetainPrimaryCtx()
	return Device{fmt.Sprintf("sm_%d%d", major, minor), int64(processors)}, wrap("opening the device", err)
})

// Enter ties the goroutine to its thread, and makes the context current there until [Leave]. Calls may nest.
func Enter() error {
	if _, err := Open(); err != nil {
		return err
	}
	runtime.LockOSThread()
	err := cu.PushCurrentCtx(context)
	if err != nil {
		runtime.UnlockOSThread()
	}
	return wrap("entering the context", err)
}

// Leave undoes an [Enter] that succeeded.
func Leave() {
	cu.PopCurrentCtx() // fails only where the device already has
	runtime.UnlockOSThread()
}

// Wait returns when the device has done all that it was asked.
func Wait() error { return wrap("waiting for the device", cu.Synchronize()) }

// Alloc returns size bytes of device memory, which may hold anything. The size is positive.
func Alloc(size int64) (Ptr, error) {
	p, err := cu.MemAlloc(size)
	return Ptr(p), wrap("allocating", err)
}

// AllocLocked returns size bytes of page-locked host memory, which last as long as the process.
func AllocLocked(size int64) (unsafe.Pointer, error) {
	var memory unsafe.Pointer
	if status := C.cuMemAllocHost_v2(&memory, C.size_t(size)); status != 0 {
		return nil, fmt.Errorf("locking host memory: error %d", status)
	}
	return memory, nil
}

// Free releases what [Alloc] returned.
func Free(p Ptr) error { return wrap("freeing", cu.MemFree(cu.DevicePtr(p))) }

// Zero clears size bytes of device memory.
func Zero(p Ptr, size int64) error { return wrap("clearing", cu.MemsetD8(cu.DevicePtr(p), 0, size)) }

// Copy copies size bytes within the device. They must not overlap.
func Copy(to, from Ptr, size int64) error {
	return wrap("copying", cu.MemcpyDtoD(cu.DevicePtr(to), cu.DevicePtr(from), size))
}

// Upload copies size bytes to the device.
func Upload(to Ptr, from unsafe.Pointer, size int64) error {
	defer runtime.KeepAlive(from)
	return wrap("uploading", cu.Memcpy(cu.DevicePtr(to), cu.DevicePtr(address(from)), size))
}

// Download waits for the device, and copies size bytes from it.
func Download(to unsafe.Pointer, from Ptr, size int64) error {
	defer runtime.KeepAlive(to)
	return wrap("downloading", cu.Memcpy(cu.DevicePtr(address(to)), cu.DevicePtr(from), size))
}

// Move copies size bytes within the host, unseen by the race detector: they may include neighbours that another
// goroutine is writing, whose values nothing uses.
func Move(to, from unsafe.Pointer, size int64) {
	C.move(C.uintptr_t(address(to)), C.uintptr_t(address(from)), C.size_t(size))
	runtime.KeepAlive(to)
	runtime.KeepAlive(from)
}

// address keeps what p points to off the stack, so that it does not move, and returns where it lies.
// As a pointer, cgo would refuse it if the object around it held pointers.
func address(p unsafe.Pointer) uintptr {
	rt.Escape(p)
	return uintptr(p)
}

// CompilerVersion loads NVRTC, once, and returns its version.
func CompilerVersion() (string, error) {
	var major, minor C.int
	if C.nvrtcVersion(&major, &minor) != 0 {
		return "", errors.New("cannot load libnvrtc.so.12, nor libnvrtc.so.13 with a driver that is new enough for it")
	}
	return fmt.Sprintf("%d.%d", major, minor), nil
}

// Compile turns CUDA C into an image for [Load], and returns the compiler's log. It needs no device.
func Compile(name, source string, options []string) (image []byte, log string, err error) {
	program, err := nvrtc.CreateProgram(source, name)
	if err != nil {
		return nil, "", err
	}
	defer program.Destroy()
	err = program.Compile(options...)
	log, _ = program.GetLog() // a help, but not needed
	log = strings.TrimRight(log, "\x00\n")
	if err != nil {
		return nil, log, err
	}
	var size C.size_t
	if C.nvrtcGetCUBINSize(handle(&program), &size) == 0 && size > 0 {
		image = make([]byte, size)
		if C.nvrtcGetCUBIN(handle(&program), unsafe.Pointer(&image[0])) == 0 {
			return image, log, nil
		}
	}
	return nil, log, errors.New("NVRTC made no cubin")
}

// Checksum returns the SHA-256 of data. It is here so that a build without a GPU does not link package crypto.
func Checksum(data []byte) [ChecksumSize]byte { return sha256.Sum256(data) }

// A Module is an image that has been loaded. It stays for the life of the process.
type Module struct{ module cu.Module }

// Load loads what [Compile] returned.
func Load(image []byte) (Module, error) {
	module, err := cu.LoadData(string(image))
	return Module{module}, wrap("loading kernels", err)
}

// A Function is a kernel of a loaded module.
type Function struct{ function cu.Function }

// Function returns the kernel of that name.
func (m Module) Function(name string) (*Function, error) {
	function, err := m.module.Function(name)
	return &Function{function}, wrap("finding "+name, err)
}

// Launch queues the kernel. Each argument is a whole word, because cu reads 8 bytes whatever the parameter's type.
func (f *Function) Launch(blocks, threads int, words []uint64) error {
	params := make([]unsafe.Pointer, len(words))
	for i := range words {
		params[i] = unsafe.Pointer(&words[i])
	}
	return wrap("starting a kernel", f.function.Launch(blocks, 1, 1, threads, 1, 1, 0, cu.NoStream, params))
}

// handle returns the C handle that is a program's only field.
func handle(program *nvrtc.Program) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(program))
}

func wrap(doing string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, cu.OutOfMemory):
		err = ErrMemory
	}
	return fmt.Errorf("%s: %w", doing, err)
}
