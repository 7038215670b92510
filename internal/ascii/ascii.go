// Package ascii lets text that needs no Unicode handling take a short cut.
package ascii

import "encoding/binary"

// Only reports whether text is all ASCII.
func Only(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&0x8080808080808080 == 0
}
