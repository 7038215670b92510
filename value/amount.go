package value

import (
	"regexp"
	"strings"
	"sync"
)

// The patterns are compiled on first use, which spares every start of a program.
var (
	amountShape = pattern(`^([-−(]?)((?:[A-Z]{0,2}\p{Sc}|[A-Z]{3}\b)?)[\pZ]?([-−]?)` +
		`([0-9.][0-9.,\pZ']*?)[\pZ]?(\p{Sc}|[A-Z]{3}|%|)(\)?)$`)
	decimalPoint = pattern(`^(\d*|[1-9]\d{0,2}([,\pZ']\d{2,3})*[,\pZ']\d{3})(\.\d+)?$`)
	decimalComma = pattern(`^(\d+|[1-9]\d{0,2}([.\pZ']\d{3})+)(,\d+)?$`)
	notDigits    = pattern(`[^0-9.]`)
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Amount reads a number as accounts write it, such as $1,234.50, 12,30 €, (45.00) or 12%, and returns its currency
// or percent sign. Where only the country could tell, as in 1.234 €, ok is false. It is slow: ask once for each text.
func (v Value) Amount() (amount float64, unit string, ok bool) {
	if number, isNumber := v.Number(); isNumber || v.Kind != Text {
		return number.Float(), "", isNumber
	}
	parts := amountShape().FindStringSubmatch(strings.TrimSpace(v.data))
	if parts == nil || (parts[1] == "(") != (parts[6] == ")") || (parts[2] != "" && parts[5] != "") {
		return 0, "", false
	}
	digits, unit := parts[4], parts[2]+parts[5]
	point, comma := decimalPoint().MatchString(digits), decimalComma().MatchString(digits)
	switch {
	case point && comma && strings.ContainsAny(digits, ".,") && (unit == "€" || unit == "EUR"), !point && !comma:
		return 0, "", false
	case !point && unit == "" && !strings.Contains(digits, "."):
		return 0, "", false // 1,2 may as well be a list
	case !point:
		digits = strings.NewReplacer(".", "", ",", ".").Replace(digits)
	}
	number, ok := parseNumber(notDigits().ReplaceAllString(digits, ""))
	if amount = number.Float(); parts[1]+parts[3] != "" {
		amount = -amount
	}
	return amount, unit, ok
}
