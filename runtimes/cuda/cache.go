package cuda

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// A cacheFile is the path of a compiled module, or empty if the user has no cache folder. The file starts with a
// checksum, because the driver is given no length and trusts what it reads. No failure of the cache is an error.
type cacheFile string

func cacheFileFor(compilerVersion string, options []string, source string) cacheFile {
	folder, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	key := driver.Checksum(fmt.Appendf(nil, "%q %q %s", compilerVersion, options, source))
	return cacheFile(filepath.Join(folder, "futgen", "cuda", fmt.Sprintf("%x.cubin", key)))
}

func (f cacheFile) read() (image []byte, ok bool) {
	data, err := os.ReadFile(string(f))
	if err != nil || len(data) < driver.ChecksumSize {
		return nil, false
	}
	sum := driver.Checksum(data[driver.ChecksumSize:])
	return data[driver.ChecksumSize:], bytes.HasPrefix(data, sum[:])
}

// write replaces the file in one step, so that another process never sees half of it.
func (f cacheFile) write(image []byte) {
	folder := filepath.Dir(string(f))
	if f == "" || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	draft, err := os.CreateTemp(folder, "draft")
	if err != nil {
		return
	}
	sum := driver.Checksum(image)
	_, err = draft.Write(append(sum[:], image...))
	if errors.Join(err, draft.Close()) != nil || os.Rename(draft.Name(), string(f)) != nil {
		os.Remove(draft.Name())
	}
}
