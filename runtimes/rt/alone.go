//go:build futgen_seq

package rt

// For calls body once for each block from 0 up to blocks.
func For(blocks int64, body func(block int64)) {
	for block := range blocks {
		body(block)
	}
}
