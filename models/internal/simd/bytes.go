package simd

//go:generate go run ./gen/bytes

// ByteBlock divides the width of every table of bytes.
const ByteBlock = 32

// ByteScores sets dst[i] to ⟨row i, query⟩·scales[i]·scale + biases[i]·bias, for a table as wide as the query.
// Bytes lie from -127 to 127. A row gives the same bits wherever it stands, and on every processor.
func ByteScores(dst []float32, table, query []int8, scales, biases []float32, scale, bias float32) {
	if len(query) == 0 || len(query)%ByteBlock != 0 {
		panic("simd: a table of bytes is not padded")
	}
	n := len(dst)
	byteScores(dst, table[:n*len(query):len(table)], query, scales[:n:len(scales)], biases[:n:len(biases)], scale, bias)
}

func byteScoresPortable(dst []float32, table, query []int8, scales, biases []float32, scale, bias float32) {
	for i := range dst {
		var even, odd int32
		row := table[i*len(query):][:len(query)]
		for j := 0; j < len(query)-1; j += 2 {
			even += int32(row[j]) * int32(query[j])
			odd += int32(row[j+1]) * int32(query[j+1])
		}
		// The conversions keep the compiler from fusing the sum with a product.
		dst[i] = float32(float32(even+odd)*scales[i]*scale) + float32(biases[i]*bias)
	}
}
