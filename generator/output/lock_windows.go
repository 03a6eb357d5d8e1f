package output

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/windows"
)

// lock waits until no other run holds a folder. The system lets go of it if the process dies.
// Windows cannot lock a folder itself, so a mutex is named after it.
func lock(folder string) (unlock func(), err error) {
	name := fmt.Sprintf("futgen-%x", sha256.Sum256([]byte(strings.ToLower(folder))))
	mutex, err := windows.CreateMutex(nil, false, windows.StringToUTF16Ptr(name))
	if mutex == 0 { // err also says that the mutex was there already
		return nil, &os.PathError{Op: "lock", Path: folder, Err: err}
	}
	runtime.LockOSThread() // a mutex belongs to a thread
	unlock = func() {
		windows.ReleaseMutex(mutex)
		windows.CloseHandle(mutex)
		runtime.UnlockOSThread()
	}
	if _, err := windows.WaitForSingleObject(mutex, windows.INFINITE); err != nil {
		unlock()
		return nil, &os.PathError{Op: "lock", Path: folder, Err: err}
	}
	return unlock, nil
}
