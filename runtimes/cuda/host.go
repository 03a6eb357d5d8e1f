package cuda

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
	"github.com/futgen/futgen/runtimes/rt"
)

// hostPiece is how many bytes a core copies at a time. The collector must wait for one such copy.
const hostPiece = 256 << 10

// inPieces shares size bytes among the cores. One core copies more slowly than the bus to a device.
func inPieces(size, piece int64, do func(offset, size int64)) {
	rt.For((size+piece-1)/piece, func(k int64) { do(k*piece, min(piece, size-k*piece)) })
}

// move copies size bytes within the host.
func move(to, from unsafe.Pointer, size int64) {
	if size <= hostPiece {
		copy(bytesAt(to, 0, size), bytesAt(from, 0, size))
		return
	}
	inPieces(size, hostPiece, func(offset, size int64) { move(unsafe.Add(to, offset), unsafe.Add(from, offset), size) })
}

// snapshot is like move, for bytes among which may be some that another goroutine is writing.
func snapshot(to, from unsafe.Pointer, size int64) {
	if size <= hostPiece {
		driver.Move(to, from, size)
		return
	}
	inPieces(size, hostPiece, func(offset, size int64) { snapshot(unsafe.Add(to, offset), unsafe.Add(from, offset), size) })
}

// writeChanged stores each of the size bytes at after that differs from before. It neither reads nor writes the other
// bytes of host, which may be another goroutine's.
func writeChanged(host, before, after unsafe.Pointer, size int64) {
	if size <= hostPiece {
		writeChangedBytes(bytesAt(host, 0, size), bytesAt(before, 0, size), bytesAt(after, 0, size))
		return
	}
	inPieces(size, hostPiece, func(offset, size int64) {
		writeChanged(unsafe.Add(host, offset), unsafe.Add(before, offset), unsafe.Add(after, offset), size)
	})
}

func writeChangedBytes(host, before, after []byte) {
	const lows, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(host); i += 8 {
		word := binary.LittleEndian.Uint64(after[i:])
		switch changes := word ^ binary.LittleEndian.Uint64(before[i:]); {
		case changes == 0:
		case (changes-lows)&^changes&highs == 0: // every byte has changed
			binary.LittleEndian.PutUint64(host[i:], word)
		default:
			for changed := ((changes&^highs + (highs - lows)) | changes) & highs; changed != 0; changed &= changed - 1 {
				k := bits.TrailingZeros64(changed) / 8
				host[i+k] = byte(word >> (8 * k))
			}
		}
	}
	for ; i < len(host); i++ {
		if before[i] != after[i] {
			host[i] = after[i]
		}
	}
}

func bytesAt(p unsafe.Pointer, offset, size int64) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(p, offset)), size)
}
