package cuda

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// The cost model, in nanoseconds. These are cautious guesses for a GPU on PCIe, not measurements.
const (
	startCost   = 500e6   // loading the driver and making its context
	callCost    = 100_000 // a few transfers, kernels and waits, however small
	byteCost    = 0.15    // one byte to or from pageable memory, with its staging
	compareCost = 1       // writing one byte back only if it changed
	extentCost  = 50      // sorting and packing one row
	deviceGain  = 100     // how many cores' work the device does
)

// gain estimates how much sooner the GPU would finish than the CPU, given work for one core and the cost of transfers.
func gain(work, transfers float64) float64 {
	if work <= callCost {
		return 0
	}
	return work/float64(runtime.GOMAXPROCS(0)) - (callCost + transfers + work/deviceGain)
}

const errStart refusal = "its gains so far would not pay for starting the driver"

// forgone is what calls would have gained on the GPU, up to startCost. Until then they stay on the CPU, so a short
// program never starts the driver, and a long one loses no more by waiting than it then spends.
var forgone atomic.Int64

// paysForStart counts a call's gain, and reports whether the driver runs or is now worth starting.
func paysForStart(gain float64) bool {
	return forgone.Load() >= startCost || forgone.Add(int64(min(gain, startCost))) >= startCost
}

// enter is [driver.Enter], which may start the driver.
func enter() error {
	forgone.Store(startCost)
	return driver.Enter()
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
