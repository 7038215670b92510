package formats

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/value"
)

// numberFormat is what a cell's style says that its number means. The zero value is a plain number.
type numberFormat struct {
	hasDate, hasClock, isDuration bool
	hasMilliseconds               bool
	// digits is the length to which a code is filled with zeros.
	digits int
}

// styleSheet is the part of xl/styles.xml that tells dates from numbers.
type styleSheet struct {
	Custom []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		ID int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// formats returns the format of each style.
func (s styleSheet) formats() (formats []numberFormat) {
	// The numbers of the built-in formats are those of ECMA-376, part 1, 18.8.30.
	codes := map[int]string{22: "y h", 46: "[h]", 47: "s.0"}
	for _, id := range []int{14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58} {
		codes[id] = "y"
	}
	for _, id := range []int{18, 19, 20, 21, 32, 33, 45} {
		codes[id] = "h"
	}
	literal := regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms][^\]]*\]|\[magenta\]|general`)
	for _, custom := range s.Custom {
		codes[custom.ID] = literal.ReplaceAllString(strings.ToLower(custom.Code), "")
	}
	for _, style := range s.Styles {
		code := codes[style.ID]
		f := numberFormat{hasClock: strings.ContainsAny(code, "hs["), hasMilliseconds: strings.Contains(code, "s.0")}
		f.hasDate = strings.ContainsAny(code, "yd") || !f.hasClock && strings.Contains(code, "m")
		f.isDuration = !f.hasDate && strings.Contains(code, "[")
		if len(code) > 1 && strings.Trim(code, "0") == "" {
			f.digits = len(code)
		}
		formats = append(formats, f)
	}
	return formats
}

// append spells a stored number: a date as ISO 8601, and any other number in the 15 digits that a spreadsheet keeps.
func (f numberFormat) append(dst, stored []byte, is1904 bool) []byte {
	const digits, year10000 = 15, 2958466
	isSpecial := func(c byte) bool { return c < '-' || c > '9' }
	if f == (numberFormat{}) && len(stored) <= digits && !slices.ContainsFunc(stored, isSpecial) {
		return append(dst, stored...)
	}
	number, err := strconv.ParseFloat(value.Share(stored), 64)
	switch {
	case err != nil || !(math.Abs(number) < 1e15): // Some programs store all the digits of a long id.
		return appendField(dst, stored)
	case (f.hasDate || f.hasClock) && number >= 0 && number < year10000:
		return f.appendTime(dst, number, is1904)
	case f.digits > 0 && number == math.Trunc(number):
		return fmt.Appendf(dst, "%0*d", f.digits, int64(number))
	default:
		return strconv.AppendFloat(dst, number, 'g', digits, 64)
	}
}

func (f numberFormat) appendTime(dst []byte, days float64, is1904 bool) []byte {
	unit := time.Second
	if f.hasMilliseconds {
		unit = time.Millisecond
	}
	switch at := cells.SpreadsheetTime(days, is1904, unit); {
	case f.isDuration:
		hours := math.Round(24*days - at.Sub(at.Truncate(time.Hour)).Hours())
		return at.AppendFormat(fmt.Appendf(dst, "%d", int(hours)), ":04:05.999")
	case !f.hasDate && days < 1:
		return at.AppendFormat(dst, "15:04:05.999")
	case !f.hasClock && at.Equal(at.Truncate(24*time.Hour)):
		return at.AppendFormat(dst, time.DateOnly)
	default:
		return at.AppendFormat(dst, timestamp)
	}
}
