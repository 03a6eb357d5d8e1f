//go:build !linux

package rt

func populate([]byte) {}
