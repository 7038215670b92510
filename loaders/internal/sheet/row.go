package sheet

import (
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
)

// row is a row of a file that is kept for a second look.
type row struct {
	line   int
	fields []string
}

func countFilled(fields []string) int {
	n := 0
	for _, field := range fields {
		if field != "" {
			n++
		}
	}
	return n
}

// filledWidth counts the fields up to the last that is filled.
func filledWidth(fields []string) int {
	n := len(fields)
	for n > 0 && fields[n-1] == "" {
		n--
	}
	return n
}

// isFiller recognises an empty row, and the fence around and the rule in a table that was copied from Markdown.
func isFiller(fields []string) bool {
	for _, field := range fields {
		if field != "" && ((field[0] != '-' && field[0] != ':') || len(field) < 3 || strings.Trim(field, "-:") != "") {
			return len(fields) == 1 && strings.HasPrefix(field, "```")
		}
	}
	return true
}

func isComment(fields []string) bool { return fields[0] == "#" || strings.HasPrefix(fields[0], "# ") }

// isTotal reports whether a row is a word for a sum, and else only numbers.
func isTotal(fields []string) bool {
	at := slices.IndexFunc(fields, func(field string) bool { return field != "" })
	word := strings.TrimSuffix(fields[at], ":")
	isSum := slices.ContainsFunc([]string{"total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计"},
		func(sum string) bool { return len(sum) == len(word) && strings.EqualFold(sum, word) })
	return isSum && countFilled(fields) > 1 &&
		!slices.ContainsFunc(fields[at+1:],
			func(field string) bool { return !cells.IsMissing(field) && !cells.IsTyped(field) })
}
