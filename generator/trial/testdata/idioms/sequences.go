package idioms

import (
	"iter"
	"math/bits"
	"runtime"
	"slices"
	"sync"
)

func ones(words []uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range words { // want "."
			for ; w != 0; w &= w - 1 { // want "."
				if !yield(i*64 + bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}

// call parallel: Plain[uint64](n/8), Plain[uint8](8*n)
// call any: Plain[uint64](n/8), Plain[uint8](n)
//
//futgen:entry
func Members(set []uint64, weights []uint8) (total int) {
	for k := range ones(set) { // want "is parallel"
		total += int(weights[k])
	}
	return total
}

// call vector: Plain[int32](n), Plain[int32](n)
//
//futgen:entry
func Pairs(dst, x []int32) {
	for i, v := range slices.All(x) { // want "parallel and vectorised"
		if v < 0 {
			continue
		}
		dst[i] = v
	}
}

func deaf(x []int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, v := range x { // want "."
			yield(v)
		}
	}
}

// call any: Plain[int32](n)
//
//futgen:entry
func Deaf(x []int32) (sum int32) {
	for v := range deaf(x) { // want "."
		if v%5 == 0 {
			break
		}
		sum += v
	}
	return sum
}

// Words cuts the bytes into short strings.
func Words(text []byte) (words []string) {
	for chunk := range slices.Chunk(text, 4) {
		words = append(words, []string{"buy", "sell", "", "bux", "añ", string(chunk)}[chunk[0]%6])
	}
	return words
}

// call parallel: Words(Plain[uint8](4*n))
//
//futgen:entry
func Balance(orders []string) (net int) {
	for _, order := range orders { // want "is parallel"
		switch order {
		case "buy", "añ":
			net++
		case "sell":
			net -= 2
		}
		if "" != order {
			net += 100
		}
	}
	return net
}

// call parallel: Words(Plain[uint8](4*n))
//
//futgen:entry
func Heaviest(words []string) (best string, weight int) {
	for _, word := range words { // want "is parallel"
		w := 0
		for i, r := range word { // want "."
			w += i + int(r)
		}
		for _, r := range []rune(word) { // want "."
			w = w*3 ^ int(r)
		}
		if w > weight {
			best, weight = word, w
		}
	}
	return best, weight
}

func eachRow(rows int, do func(row int)) {
	var wg sync.WaitGroup
	band := rows/runtime.NumCPU() + 1
	for top := 0; top < rows; top += band { // want "."
		wg.Go(func() {
			for row := top; row < min(top+band, rows); row++ { // want "is parallel"
				do(row)
			}
		})
	}
	wg.Wait()
}

// call vector tail: Plain[float32](n), rows, cols, 3
//
//futgen:entry
func Bands(x []float32, rows, cols int, gain float32) {
	eachRow(rows, func(row int) {
		for c := range cols { // want "vectorised"
			x[row*cols+c] *= gain
		}
	})
}

// call tail: Plain[int32](4)[:0], Plain[uint8](n), Plain[uint8](2)
// call tail: Plain[int32](n)[:n/2], Plain[uint8](n), Plain[uint8](1)
//
//futgen:entry
func Near(found []int32, text, pattern []byte) []int32 {
	for at := 0; at <= len(text)-len(pattern); at++ { // want "parallel and vectorised"
		distance := 0
		for k, b := range pattern { // want "."
			distance += int(text[at+k] ^ b)
		}
		if distance < 40 {
			found = append(found, int32(at))
		}
	}
	return found
}

func apply(x []float32, f func(float32) float32) {
	for i, v := range x { // want "parallel and vectorised"
		x[i] = f(v)
	}
}

// call vector tail: Plain[float32](n), 3
//
//futgen:entry
func Applied(x []float32, gain float32) {
	apply(x, func(v float32) float32 { return max(0, v*gain) })
}

// call vector: Plain[int32](n), Plain[int32](5)
//
//futgen:entry
func Nested(x, y []int32) (sum int32) {
	for a := range slices.Values(x) { // want "parallel and vectorised"
		for b := range slices.Values(y) { // want "."
			sum += a ^ b
		}
	}
	return sum
}

// call panics: Plain[int32](n+1)
//
//futgen:entry
func Kept(x []int32) (sum int32) {
	for _, v := range x { // want "."
		var kept func(int32) bool
		for w := range func(yield func(int32) bool) { kept = yield } { // want "."
			sum += w
		}
		kept(v)
	}
	return sum
}

// call source: Plain[int32](n)
//
//futgen:entry
func Again(x []int32) {
	for i, v := range x { // want "is recursive"
		var halve func(int32) int32
		halve = func(v int32) int32 {
			if v > 9 {
				return halve(v / 2)
			}
			return v
		}
		x[i] = halve(v)
	}
}

func digit(b byte) byte { return "0123456789abcdef"[b] }

// call parallel: make([]byte, 2*n), Plain[uint8](n), 15
// call any: make([]byte, 2*n), Plain[uint8](n), 31
//
//futgen:entry
func Hex(out, x []byte, mask byte) {
	for i, b := range x { // want "is parallel"
		out[2*i], out[2*i+1] = digit(b>>4), digit(bits.Reverse8(b)&mask)
	}
}
