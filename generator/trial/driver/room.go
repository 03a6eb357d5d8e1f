package driver

import (
	"bytes"
	"math/bits"
	"os"
)

// A room holds one slice against a guard page, so that an access past that end is a crash. A margin at the other end
// catches stray writes.
type room struct{ all, inside, margin []byte }

// margin is the size of one in bytes.
const margin = 256

var untouched = bytes.Repeat([]byte{0xa5}, margin)

// vacant holds the memory of released rooms by its size, since a fresh page costs more than the test on it.
var vacant = map[int][][]byte{}

// newRoom returns one whose inside ends at a guard page, or else starts at one.
func newRoom(size int, atEnd bool) (r room) {
	class := max(1<<bits.Len(uint(size+margin)), os.Getpagesize())
	if free := vacant[class]; len(free) > 0 {
		r.all, vacant[class] = free[len(free)-1], free[:len(free)-1]
	} else {
		r.all = fenced(class)
	}
	if r.inside, r.margin = r.all[:size], r.all[size:][:margin]; atEnd {
		r.inside, r.margin = r.all[class-max(size, 1):][:size], r.all[class-size-margin:][:margin]
	}
	copy(r.margin, untouched)
	return r
}

func (r room) isIntact() bool { return bytes.Equal(r.margin, untouched) }

func (r room) release() { vacant[len(r.all)] = append(vacant[len(r.all)], r.all) }
