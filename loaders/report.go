package loaders

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Report tells what a load did, and what it decided by itself.
type Report struct {
	// Format describes the source in a few words.
	Format string
	Tables []Table
	// Notes name each line that was left out, and each guess that deserves a look.
	Notes []string
}

// Table is one table of a load.
type Table struct {
	Name string
	// Rows counts the rows that were read into it.
	Rows int64
	// Columns is empty where the loader's tables are fixed.
	Columns []Column
}

// Column is the type that was inferred for a column.
type Column struct {
	Name, Type string
	// Remark says how its cells were read, where that is not plain.
	Remark string
}

// String lays the report out as lines of text. Names in it are as the file has them, control characters and all.
func (r Report) String() string {
	var text strings.Builder
	page := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(page, "Loaded %s\n", r.Format)
	for _, table := range r.Tables {
		if len(table.Columns) == 0 {
			fmt.Fprintf(page, "  %s\t%s\n", table.Name, countRows(table.Rows))
			continue
		}
		fmt.Fprintf(page, "%s: %s\n", table.Name, countRows(table.Rows))
		for _, column := range table.Columns {
			fmt.Fprintf(page, "  %s\t%s\n", column.Name,
				strings.TrimSpace(fmt.Sprintf("%-8s %s", column.Type, column.Remark)))
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintf(page, "Note: %s\n", note)
	}
	page.Flush()
	return text.String()
}

func countRows(n int64) string {
	if n == 1 {
		return "1 row"
	}
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " rows"
}
