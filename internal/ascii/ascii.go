// Package ascii lets text that needs no Unicode handling take a short cut.
package ascii

import "unicode/utf8"

// Only reports whether text is all ASCII.
func Only(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}
