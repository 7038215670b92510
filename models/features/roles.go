package features

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Role says how a column is read.
type Role uint8

// The roles.
const (
	Unused      Role = iota // keeps its place among the arguments, and teaches nothing
	Categorical             // one key
	Numeric                 // a number
	Set                     // a JSON array of keys
	Bag                     // a JSON object of keys with weights
)

var (
	roleNames       = [...]string{"unused", "categorical", "numeric", "set", "weighted keys"}
	storedRoleNames = [...]string{"unused", "key", "measure", "set", "weighted keys"}
)

func (r Role) String() string { return roleNames[r] }

// Hint is what the user or the task says about a column.
type Hint uint8

// The hints.
const (
	NoHint        Hint = iota
	AsCategorical      // numbers are keys
	AsNumeric          // numbers, among which stray text is missing
	AsIdentity         // a user or an item: a key, whatever it holds
)

// Role decides how the column is read.
func (s Stats) Role(hint Hint) (Role, error) {
	name := s.column.Name
	switch {
	case hint == AsIdentity:
		return Categorical, nil
	case s.Values == 0:
		return Unused, nil
	case 2*(s.count[jsonArray]+s.count[jsonObject]) > s.Values && s.count[jsonObject] > 0:
		return Bag, nil
	case 2*s.count[jsonArray] > s.Values:
		return Set, nil
	case hint == AsNumeric && s.Numbers+s.Codes+s.count[truthText] == 0:
		return Unused, fmt.Errorf("column %q is listed as numeric, but holds no number", name)
	case hint == AsNumeric:
		return Numeric, nil
	case hint == AsCategorical, s.Codes > 0, s.Fractions == 0 && (namesID(Words(name)) || namesPostcode(Words(name))):
		return Categorical, nil
	case s.Numbers == s.Values:
		return Numeric, nil
	}
	if err := s.StrayText(); err != nil {
		return Unused, fmt.Errorf(`%w; pass {"numeric":[%q]} to treat such text as missing, `+
			`or {"categorical":[%[2]q]} to treat every value as a category`, err, name)
	}
	return Categorical, nil
}

func namesID(words []string) bool {
	return len(words) > 0 && words[len(words)-1] == "id" || len(words) == 1 && (words[0] == "user" || words[0] == "item")
}

func namesPostcode(words []string) bool {
	name := strings.Join(words, " ")
	return slices.ContainsFunc([]string{"zip", "zipcode", "zip code", "postcode", "post code", "postal code", "postalcode"},
		func(postcode string) bool { return strings.HasSuffix(" "+name, " "+postcode) })
}

// Words splits a column name, in snake case, camel case or plain words, into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
