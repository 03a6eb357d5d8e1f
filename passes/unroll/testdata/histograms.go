package histograms

//futgen:entry
func Tight(bins *[256]int, keys []uint8) {
	for _, key := range keys {
		bins[key]++
	}
}

//futgen:entry
func Loose(bins *[256]int, keys []uint32) {
	for _, key := range keys {
		key = (key ^ key>>16) * 0x45d9f3b
		key = (key ^ key>>16) * 0x45d9f3b
		bins[key>>24]++
	}
}

//futgen:entry
func Wide(bins *[65536]int, keys []uint16) {
	for _, key := range keys {
		bins[key]++
	}
}
