// Package cuda runs the GPU versions of regions. It is copied into the module that uses it.
//
// A run of a region is a [Call], and a call is a transaction: host memory does not change before [Call.Commit].
// Whatever goes wrong before that, the region reports that it has done nothing, and its CPU version runs.
//
//	c := cuda.Begin(nil, "scale.go:9:2", work)
//	if c == nil {
//		return false
//	}
//	defer c.End()
//	x := c.Map(data, 0, 4*n, cuda.Update)
//	if !c.Start() {
//		return false
//	}
//	c.Each(&scale, n, c.Addr(x), cuda.Word(n))
//	return c.Commit()
//
// Failures are sticky: after one, the methods of a call do nothing and Commit reports false. So generated code tests
// for failure only in a loop that values from the device steer.
//
// The package builds without the cuda tag, and then finds no device.
package cuda
