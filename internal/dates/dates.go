// Package dates reads the ways in which people, spreadsheets and programs write a date.
package dates

import (
	"math"
	"slices"
	"strings"
	"time"
)

// Order is that of a date's day, month and year.
type Order = string

// The orders, as the flag --date-order names them.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// FirstShortYear is the earliest year that two digits stand for.
const FirstShortYear = 1950

// firstYear tells a date from a part number such as 1001-1-2. The year 1 is a common placeholder.
const firstYear = 1500

// Date is one with or without a time of day.
type Date struct {
	// Time is in UTC. The clock as written is Offset ahead of it.
	time.Time
	Offset time.Duration
	// Order is the one in which it was written.
	Order                        Order
	HasClock, HasZone, ShortYear bool
}

// Clock is the seconds since 1970 on the clock as written, and the seconds by which that is ahead of UTC.
func (d *Date) Clock() (clock, offset float64) {
	offset = float64(d.Offset / time.Second)
	return float64(d.Unix()) + offset + float64(d.Nanosecond())/1e9, offset
}

// part is a number, or the name of a month.
type part struct {
	n, digits int
}

func (p part) isName() bool { return p.digits == 0 }

// Parse reads a date. Without an order, it reads only those that need none. time.Parse would need a layout for each of
// some hundred spellings.
func Parse(text string, order Order) (Date, bool) {
	var (
		parts [3]part
		marks [2]string
		ok    bool
	)
	text = skipWeekday(text)
	for i := range parts {
		if parts[i], text, ok = cutPart(text); !ok {
			return Date{}, false
		}
		if i < len(marks) {
			if marks[i], text = cutMark(text); marks[i] == "" {
				return Date{}, false
			}
		}
	}
	year, month, day := parts[0], parts[1], parts[2]
	switch order = orderOf(parts, marks, order); order {
	case DayFirst:
		year, day = day, year
	case MonthFirst:
		year, month, day = day, year, month
	}
	if order == "" || year.isName() || day.isName() || day.digits > 2 || month.digits > 2 {
		return Date{}, false
	}
	d := Date{Order: order, ShortYear: year.digits == 2}
	if d.ShortYear {
		year.n = FirstShortYear + (year.n+100-FirstShortYear%100)%100
	} else if year.digits != 4 || (year.n > 1 && year.n < firstYear) {
		return Date{}, false
	}
	d.Time = time.Date(year.n, time.Month(month.n), day.n, 0, 0, 0, 0, time.UTC)
	if month.n < 1 || month.n > 12 || day.n < 1 || (day.n > 28 && d.Day() != day.n) {
		return Date{}, false
	}
	if text = strings.TrimPrefix(text, "日"); text == "" {
		return d, true
	}
	return d.withClock(text)
}

func skipWeekday(text string) string {
	if text == "" || text[0] <= '9' {
		return text
	}
	word, rest, _ := strings.Cut(text, " ")
	word = strings.TrimSuffix(word, ",")
	for day := time.Sunday; day <= time.Saturday && len(word) >= 3; day++ {
		if strings.HasPrefix(day.String(), word) {
			return rest
		}
	}
	return text
}

// orderOf returns the order that a date's spelling shows, or else the given one. It is empty for what is no date.
func orderOf(parts [3]part, marks [2]string, given Order) Order {
	a, b, c := parts[0], parts[1], parts[2]
	isNumeric := !a.isName() && !b.isName()
	switch {
	case isNumeric && marks[0] != "年" && (marks[0] != marks[1] || marks[0] == " "):
		return ""
	case a.digits == 4 || marks[0] == "年":
		return YearFirst
	case a.isName():
		return MonthFirst
	case b.isName():
		return DayFirst
	case marks[0] == ".":
		// Nobody writes the month first with dots, and 1.2.10 is a version.
		if c.digits != 4 && (a.digits != 2 || b.digits != 2) {
			return ""
		}
		return DayFirst
	case given == YearFirst && (a.digits != 2 || c.digits != 2):
		return ""
	case given == "" && a.n == b.n && c.digits == 4:
		return DayFirst
	}
	return given
}

func cutPart(text string) (_ part, rest string, ok bool) {
	if n, rest, digits := cutDigits(text); digits > 0 {
		if len(rest) > 2 && rest[0] >= 'n' && slices.Contains([]string{"st", "nd", "rd", "th"}, rest[:2]) {
			rest = rest[2:]
		}
		return part{n, digits}, rest, digits <= 4
	}
	end := 0
	for end < len(text) && (text[end]|0x20)-'a' < 26 {
		end++
	}
	for month := time.January; month <= time.December && end >= 3; month++ {
		if name := month.String(); end <= len(name) && strings.EqualFold(name[:end], text[:end]) {
			return part{n: int(month)}, text[end:], true
		}
	}
	return part{}, "", false
}

func cutMark(text string) (mark, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '/' || (text[0] == '.' && len(text) > 1 && text[1] != ' ')) {
		return text[:1], text[1:]
	}
	for _, mark := range []string{".", ",", " ", "年", "月"} {
		if rest, ok := strings.CutPrefix(text, mark); ok && (mark != "," || strings.HasPrefix(rest, " ")) {
			return mark, strings.TrimLeft(rest, " ")
		}
	}
	return "", text
}

func cutDigits(text string) (n int, rest string, digits int) {
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		n = 10*n + int(text[digits]-'0')
	}
	return n, text[digits:], digits
}

// withClock adds a time of day such as "T13:05:09.5+01:00" or " 1:05 PM".
func (d Date) withClock(text string) (Date, bool) {
	if text[0] != 'T' && text[0] != ' ' && text[0] != ',' {
		return d, false
	}
	hour, text, digits := cutDigits(skipSpaces(text[1:]))
	if digits == 0 || digits > 2 || !strings.HasPrefix(text, ":") {
		return d, false
	}
	var clock time.Duration
	for unit := time.Minute; unit >= time.Second && strings.HasPrefix(text, ":"); unit /= 60 {
		var n int
		if n, text, digits = cutDigits(text[1:]); digits != 2 || n > 59 {
			return d, false
		}
		clock += time.Duration(n) * unit
	}
	if strings.HasPrefix(text, ".") {
		var fraction int
		if fraction, text, digits = cutDigits(text[1:]); digits == 0 || digits > 9 {
			return d, false
		}
		clock += time.Duration(fraction * int(math.Pow10(9-digits)))
	}
	if text = skipSpaces(text); len(text) >= 2 && text[1]|0x20 == 'm' && (text[0]|0x20 == 'a' || text[0]|0x20 == 'p') {
		if hour < 1 || hour > 12 {
			return d, false
		}
		if hour %= 12; text[0]|0x20 == 'p' {
			hour += 12
		}
		text = skipSpaces(text[2:])
	}
	offset, ok := zoneOffset(text)
	d.Time = d.Add(clock + time.Duration(hour)*time.Hour - offset)
	d.Offset, d.HasClock, d.HasZone = offset, true, text != ""
	return d, ok && (hour < 24 || hour == 24 && clock == 0)
}

func skipSpaces(text string) string {
	if text == "" || text[0]-'0' <= 9 {
		return text
	}
	return strings.TrimSpace(text)
}

func zoneOffset(zone string) (time.Duration, bool) {
	switch zone {
	case "", "Z", "UTC", "GMT":
		return 0, true
	}
	hours, rest, digits := cutDigits(zone[1:])
	minutes := 0
	if digits == 4 {
		hours, minutes, digits = hours/100, hours%100, 2
	} else if digits == 2 && strings.HasPrefix(rest, ":") {
		minutes, rest, digits = cutDigits(rest[1:])
	}
	offset := time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute
	if zone[0] == '-' {
		offset = -offset
	}
	return offset, (zone[0] == '+' || zone[0] == '-') && digits == 2 && rest == "" && hours <= 24 && minutes < 60
}
