// Package gpu tests the variant for a GPU, from Go source to running kernels. Its cases are written as package trial
// describes. They are always generated, and they run under .ci/with-cuda-emulator or on a real device.
package gpu
