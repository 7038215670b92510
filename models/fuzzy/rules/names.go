package rules

import "strings"

// Names finds a position by name: the exact spelling if there is one, else the first that differs only in case.
// The zero Names is empty.
type Names struct {
	exact, folded map[string]int
	List          []string
}

// Add records a name. It is false if that exact name is taken.
func (n *Names) Add(name string, position int) bool {
	if n.exact == nil {
		n.exact, n.folded = map[string]int{}, map[string]int{}
	}
	if _, taken := n.exact[name]; taken {
		return false
	}
	n.exact[name] = position
	if _, taken := n.folded[fold(name)]; !taken {
		n.folded[fold(name)] = position
	}
	n.List = append(n.List, name)
	return true
}

// Find looks a name up.
func (n *Names) Find(name string) (position int, found bool) {
	if position, found = n.exact[name]; !found {
		position, found = n.folded[fold(name)]
	}
	return position, found
}

// fold goes by way of capitals, so that the two lower cases of Greek Σ and Turkish I are one.
func fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }
