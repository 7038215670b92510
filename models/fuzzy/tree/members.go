package tree

import "iter"

// members are rows with their memberships in a node.
type members struct {
	rows    []int32
	degrees []float32
}

func (m *members) add(row int32, degree float32) {
	m.rows, m.degrees = append(m.rows, row), append(m.degrees, degree)
}

// each yields the row and the degree of every member of some groups.
func each(groups []*members) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		for _, m := range groups {
			for i, row := range m.rows {
				if !yield(row, float64(m.degrees[i])) {
					return
				}
			}
		}
	}
}

// atLeast copies the members whose degree reaches a bound.
func (m members) atLeast(least float32) members {
	count := 0
	for _, degree := range m.degrees {
		count += oneIf(degree >= least)
	}
	// Each is written, and the next overwrites it if it falls short: a branch could not be predicted.
	rows, degrees, kept := make([]int32, count+1), make([]float32, count+1), 0
	for i, degree := range m.degrees {
		rows[kept], degrees[kept] = m.rows[i], degree
		kept += oneIf(degree >= least)
	}
	return members{rows[:count], degrees[:count]}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
