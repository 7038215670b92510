package numeric

import (
	"iter"
	"math"
	"slices"
)

// Upto lists the numbers from 0 to count-1.
func Upto(count int) []int32 {
	numbers := make([]int32, count)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// Spread yields all the rows below count or, if there are more than most, so many from all over, with no period.
func Spread(count, most int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range min(count, most) {
			row := i
			if count > most {
				_, fraction := math.Modf(float64(i) * math.Phi)
				row = int((float64(i) + fraction) / float64(most) * float64(count))
			}
			if !yield(row) {
				return
			}
		}
	}
}

// Sample copies the values that Spread picks.
func Sample[T any](values []T, most int) []T {
	sample := make([]T, 0, min(len(values), most))
	for i := range Spread(len(values), most) {
		sample = append(sample, values[i])
	}
	return sample
}

// SampleRows lists the rows that Spread picks.
func SampleRows(count, most int) []int32 {
	rows := make([]int32, 0, min(count, most))
	for row := range Spread(count, most) {
		rows = append(rows, int32(row))
	}
	return rows
}

// WeightOf is a row's weight, where nil stands for weights of 1.
func WeightOf(weights []float32, row int32) float64 {
	if weights == nil {
		return 1
	}
	return float64(weights[row])
}

// Renumber numbers some labels from 0 as they first appear, and returns where each does.
func Renumber(labels []int32) (numbers, firsts []int32) {
	numbers = make([]int32, len(labels))
	next := make([]int32, slices.Max(labels)+1) // a label's number plus one
	for row, label := range labels {
		if next[label] == 0 {
			firsts = append(firsts, int32(row))
			next[label] = int32(len(firsts))
		}
		numbers[row] = next[label] - 1
	}
	return numbers, firsts
}
