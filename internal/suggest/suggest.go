// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the quadratic cost of comparing two names.
const longest = 100

// Nearest returns the known name that is closest to name, ignoring case, and whether it is close enough to be a slip.
func Nearest(name string, known []string) (nearest string, isClose bool) {
	typed := fold(name)
	least := -1
	for _, candidate := range known {
		folded := fold(candidate)
		distance := levenshtein.ComputeDistance(typed, folded)
		if len(typed) > 2 && (strings.Contains(folded, typed) || (len(folded) > 3 && strings.Contains(typed, folded))) {
			distance = min(distance, 2)
		}
		if least < 0 || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest, least >= 0 && least <= max(2, len(typed)/3)
}

// Hint is the end of an error about an unknown name: the likely slip, or else the choices. It starts with "; ".
func Hint(name string, known []string) string {
	const mostListed = 30
	nearest, isClose := Nearest(name, known)
	switch {
	case len(known) == 0:
		return ""
	case isClose || len(known) > mostListed:
		return fmt.Sprintf("; did you mean %q?", nearest)
	default:
		return "; choose from " + strings.Join(known, ", ")
	}
}

func fold(name string) string { return strings.ToLower(name[:min(len(name), longest)]) }
