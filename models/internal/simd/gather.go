package simd

//go:generate go run ./gen/gather

// Block divides the width of every table whose rows are gathered.
const Block = 16

// Padded is the least width of a table that holds so many columns.
func Padded(columns int) int { return max(1, (columns+Block-1)/Block) * Block }

// GatherDots sets dst[t] to the inner product of x and row rows[t] of a table as wide as x.
func GatherDots(dst, table []float32, rows []int32, x []float32) {
	checkRows(table, len(x), rows)
	gatherDots(dst[:len(rows):len(dst)], table, rows, x)
}

// GatherSum adds scales[t] times row rows[t] of a table as wide as dst to dst, for every t.
func GatherSum(dst, table []float32, rows []int32, scales []float32) {
	checkRows(table, len(dst), rows)
	gatherSum(dst, table, rows, scales[:len(rows):len(scales)])
}

// ScatterAdd adds scales[t] times x to row rows[t] of a table as wide as x, for every t.
func ScatterAdd(table []float32, rows []int32, scales, x []float32) {
	checkRows(table, len(x), rows)
	scatterAdd(table, rows, scales[:len(rows):len(scales)], x)
}

func checkRows(table []float32, width int, rows []int32) {
	if width <= 0 || width%Block != 0 || (len(rows) > 0 && (int(largestRow(rows))+1)*width > len(table)) {
		panic("simd: a row lies outside its table")
	}
}

func largestRowPortable(rows []int32) (largest uint32) {
	for _, row := range rows {
		largest = max(largest, uint32(row))
	}
	return largest
}

func gatherDotsPortable(dst, table []float32, rows []int32, x []float32) {
	for t, row := range rows {
		dst[t] = dotPortable(x, table[int(row)*len(x):])
	}
}

func gatherSumPortable(dst, table []float32, rows []int32, scales []float32) {
	for t, row := range rows {
		axpyPortable(scales[t], table[int(row)*len(dst):][:len(dst)], dst)
	}
}

func scatterAddPortable(table []float32, rows []int32, scales, x []float32) {
	for t, row := range rows {
		axpyPortable(scales[t], x, table[int(row)*len(x):])
	}
}
