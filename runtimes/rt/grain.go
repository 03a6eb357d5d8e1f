package rt

const (
	shortBlock   = 4000  // nanoseconds of work that repay handing a block to another core
	longBlock    = 16000 // nanoseconds of work that hide the cost of claiming a block and entering its kernel
	enoughBlocks = 64    // to balance uneven work
	maxBlocks    = 1024
	maxAlignment = 64 // iterations that fill whole cache lines and unrolled vector loops
)

// Grain returns the number of iterations in a block, from 1 to max(n, 1), for n iterations of about work
// nanoseconds each. Float sums are grouped by block, so it depends on nothing but its arguments.
func Grain(n int64, work float64) int64 {
	total := float64(n) * work
	if n <= 1 || !(total >= 2*shortBlock) { // NaN too
		return max(n, 1)
	}
	blocks := int64(min(total/shortBlock, max(total/longBlock, enoughBlocks), maxBlocks))
	grain := (n-1)/blocks + 1
	for alignment := int64(maxAlignment); ; alignment /= 2 {
		aligned := (grain + alignment - 1) &^ (alignment - 1)
		if aligned-grain <= grain/8 || n/aligned >= enoughBlocks {
			return aligned
		}
	}
}
