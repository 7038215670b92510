package main

import (
	"math"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// significant writes at least so many digits, and never an exponent.
func significant(x float64, digits int) string {
	decimals := 0
	if x > 0 && !math.IsInf(x, 0) {
		decimals = max(0, digits-1-int(math.Floor(math.Log10(x))))
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func formatSeconds(s float64) string {
	switch {
	case s >= 1:
		return significant(s, 3) + " s"
	case s >= 1e-3:
		return significant(s*1e3, 3) + " ms"
	case s >= 1e-6:
		return significant(s*1e6, 3) + " µs"
	}
	return significant(s*1e9, 3) + " ns"
}

func formatBytes(n float64) string {
	switch {
	case n >= 1e9:
		return significant(n/1e9, 3) + " GB"
	case n >= 1e6:
		return significant(n/1e6, 2) + " MB"
	}
	return significant(n/1e3, 2) + " kB"
}

func formatRate(n float64) string   { return formatCount(math.Round(n)) + "/s" }
func formatMetric(x float64) string { return strconv.FormatFloat(x, 'f', 4, 64) }

func formatCount(n float64) string {
	return message.NewPrinter(language.English).Sprint(number.Decimal(n, number.MaxFractionDigits(1)))
}
