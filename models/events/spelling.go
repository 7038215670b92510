package events

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// spelling is a way to write a time.
type spelling uint8

const (
	missing spelling = iota
	unreadable
	plainNumber
	dateText
	compactDate
	julianDay
	unixSeconds
	unixMilliseconds
	unixMicroseconds
	unixNanoseconds
	spellings
)

var spellingNames = [spellings]string{
	dateText: "dates", compactDate: "dates such as 20240131", julianDay: "Julian days", unixSeconds: "Unix seconds",
	unixMilliseconds: "Unix milliseconds", unixMicroseconds: "Unix microseconds", unixNanoseconds: "Unix nanoseconds",
}

// readTime returns a date as seconds since 1970, any other number as it is, and NaN for the rest.
func readTime(cell value.Value, order features.DateOrder) (float64, spelling) {
	const unixEpoch, year1900, year2100, year1973, year5138 = 2440587.5, 2415020, 2488070, 1e8, 1e11
	if cell.IsMissing() || (cell.Kind == value.Text && strings.TrimSpace(cell.Text()) == "") {
		return math.NaN(), missing
	}
	number, isNumber := cell.Number()
	if !isNumber {
		if moment, isDate := readDate(cell, order); isDate {
			return moment, dateText
		}
	}
	x := number.Float()
	switch {
	case !isNumber || math.Abs(x) > math.MaxInt64:
		return math.NaN(), unreadable
	case x > year1900 && x < year2100:
		return (x - unixEpoch) * day, julianDay
	case x < year1973:
		if n := int(x); float64(n) == x && n/10000 >= 1900 && n/10000 <= 2100 {
			if date := time.Date(n/10000, time.Month(n/100%100), n%100, 0, 0, 0, 0, time.UTC); date.Day() == n%100 &&
				int(date.Month()) == n/100%100 {
				return float64(date.Unix()), compactDate
			}
		}
		return x, plainNumber
	}
	written := unixSeconds
	for ; x >= year5138 && written < unixNanoseconds; written++ {
		x /= 1000
	}
	return x, written
}

func readDate(cell value.Value, order features.DateOrder) (moment float64, ok bool) {
	clock, offset, ok := cell.Time()
	if !ok {
		date, isDate := order.Parse(cell)
		clock, offset = date.Clock()
		ok = isDate
	}
	return clock - offset, ok
}

// countSpellings counts the spellings in some rows, under the order of day and month that reads the most. It fails where both
// orders read as many. It also sets times to what readTime gives with the year first.
func countSpellings(column *features.Column, rows []int32, times []float64) (counts [spellings]int, order features.DateOrder, err error) {
	var dates [features.DayFirst + 1]int
	var ambiguous value.Value
	for i, row := range rows {
		var written spelling
		cell := column.At(row)
		times[i], written = readTime(cell, features.YearFirst)
		if counts[written]++; written != unreadable {
			continue
		}
		for order := features.MonthFirst; order <= features.DayFirst; order++ {
			if _, isDate := readDate(cell, order); isDate {
				dates[order], ambiguous = dates[order]+1, cell
			}
		}
	}
	switch monthFirst, dayFirst := dates[features.MonthFirst], dates[features.DayFirst]; {
	case dayFirst > monthFirst:
		order = features.DayFirst
	case monthFirst > 0:
		if order = features.MonthFirst; monthFirst == dayFirst {
			err = fmt.Errorf("column %q has %d dates such as %s, and they do not tell the day from the month. %s",
				column.Name, dayFirst, ambiguous.Quoted(), advice)
		}
	}
	counts[unreadable], counts[dateText] = counts[unreadable]-dates[order], counts[dateText]+dates[order]
	return counts, order, err
}

const advice = `Write them as 2024-01-31 09:30:00 or as Unix times, or train with {"time":"none"}`

// Contents counts what some rows of a column hold. Dates are Texts, or numbers that could be one.
type Contents struct{ Dates, Texts, Numbers, Unreadable int }

// CountContents counts them.
func CountContents(column *features.Column, rows []int32) Contents {
	counts, _, _ := countSpellings(column, rows, make([]float64, len(rows)))
	c := Contents{Texts: counts[dateText], Numbers: counts[plainNumber], Unreadable: counts[unreadable]}
	c.Dates = len(rows) - counts[missing] - c.Numbers - c.Unreadable
	return c
}
