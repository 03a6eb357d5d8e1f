package cuda

import (
	"runtime"
	"sync"
)

// The cost model, in nanoseconds. These are cautious guesses for a GPU on PCIe, not measurements.
const (
	callCost    = 100_000 // a few transfers, kernels and waits, however small
	byteCost    = 0.15    // one byte to or from pageable memory, with its staging
	compareCost = 1       // writing one byte back only if it changed
	extentCost  = 50      // sorting and packing one row
	deviceGain  = 100     // how many cores' work the device does
)

// pays reports whether the GPU would finish sooner than the CPU, given work for one core and the cost of transfers.
func pays(work, transfers float64) bool {
	return work > callCost && callCost+transfers+work/deviceGain < work/float64(runtime.GOMAXPROCS(0))
}

// hopeless holds the positions of the regions on which the device has failed for a reason that will not pass,
// such as a missing driver or compiler. Under auto they are not tried again.
var hopeless positionSet

type positionSet struct {
	mutex sync.RWMutex
	set   map[string]bool
}

func (s *positionSet) has(pos string) bool {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.set[pos]
}

func (s *positionSet) add(pos string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.set == nil {
		s.set = map[string]bool{}
	}
	s.set[pos] = true
}
