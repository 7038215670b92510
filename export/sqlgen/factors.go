package sqlgen

import (
	"fmt"

	"github.com/fmsql/fmsql/value"
)

// Factors lists the columns f0, f1… of a dense vector, which end a table. They keep a dot product within one row, which
// every engine does far faster than a join. In Spark they are one array, as it compiles no step of over 100 columns.
func Factors(count int) (columns string) {
	for f := range count {
		columns += fmt.Sprintf(" f%d:%s", f, factorType)
	}
	return columns
}

// AppendFactors appends a vector to a row.
func AppendFactors[T int8 | float32](row []value.Value, vector []T) []value.Value {
	for _, x := range vector {
		row = append(row, Float(float32(x)))
	}
	return row
}

// OverFactors adds up a format of a factor's column, for the factors from first up to end.
func (d *Dialect) OverFactors(format string, first, end int) string {
	column := "f%d"
	if d.loader.rows.arrays {
		column = "f[%d]"
	}
	var terms []string
	for f := first; f < end; f++ {
		terms = append(terms, fmt.Sprintf(format, fmt.Sprintf(column, f)))
	}
	return Sum(terms...)
}

// Dot is the product of some factors of the vectors in the rows u and i.
func (d *Dialect) Dot(first, end int) string {
	const product, perMethod = "u.%[1]s * i.%[1]s", 16
	if d != Spark {
		return d.OverFactors(product, first, end)
	}
	// Spark gives an expression that stands twice a method of its own. All in one would be too long for Java to compile.
	var parts []string
	for ; first < end; first += perMethod {
		parts = append(parts, fmt.Sprintf("greatest(%[1]s, %[1]s)", d.OverFactors(product, first, min(first+perMethod, end))))
	}
	return Sum(parts...)
}
