package simd

import "math"

//go:generate go run ./gen/kernelrow

// decayFloor keeps results normal numbers, even as float32.
const decayFloor = -80

// AddColumns adds some columns of a matrix, each times its factor, to sums. The matrix is stored in panels of Tile
// rows and width columns, each column by column. The length of sums is a multiple of Tile.
func AddColumns(sums []float64, panels []float32, width int, columns []int32, factors []float64) {
	for _, column := range columns {
		if uint(column) >= uint(width) {
			panic("simd: column out of range")
		}
	}
	addColumns(sums, panels[:len(sums)*width:len(panels)], width, columns, factors[:len(columns):len(factors)])
}

// Decay replaces each x by exp(−rate·(x + shift)), with the exponent held between −80 and 0.
func Decay(x []float64, shift, rate float64) { decay(x, shift, rate) }

func addColumnsPortable(sums []float64, panels []float32, width int, columns []int32, factors []float64) {
	for ; len(sums) >= Tile; sums, panels = sums[Tile:], panels[Tile*width:] {
		part := (*[Tile]float64)(sums)
		for k, column := range columns {
			factor := factors[k]
			for i, element := range (*[Tile]float32)(panels[int(column)*Tile:]) {
				part[i] += factor * float64(element)
			}
		}
	}
}

func decayPortable(x []float64, shift, rate float64) {
	for i := range x {
		exponent := -rate * (x[i] + shift)
		if !(exponent > decayFloor) { // NaN too, as in the assembly
			exponent = decayFloor
		}
		x[i] = math.Exp(min(exponent, 0))
	}
}
