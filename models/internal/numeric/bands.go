package numeric

import "slices"

// BandEdges cuts numbers into at most so many bands, with about equally many each, and passes over NaN. An edge is
// the highest number of a band, so a binary search gives a number's band.
func BandEdges(numbers []float64, mostBands, leastInBand int) (edges []float64) {
	const sampled = 1 << 14
	sample := SortedSample(numbers, sampled)
	if distinct := slices.Compact(slices.Clone(sample)); len(distinct) <= mostBands {
		return distinct[:max(len(distinct)-1, 0)]
	}
	bands := min(max(len(sample)/leastInBand, 2), mostBands)
	for band := 1; band < bands; band++ {
		if edge := sample[band*len(sample)/bands-1]; edge < sample[len(sample)-1] {
			edges = append(edges, edge)
		}
	}
	return slices.Compact(edges)
}
