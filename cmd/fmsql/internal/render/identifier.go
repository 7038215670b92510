package render

import (
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/sqlext/direct"
)

// Identifier spells a name for SQL, in quotes only if it needs them.
func Identifier(name string) string {
	isBare := name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(c rune) bool {
		return c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	})
	if isBare && !slices.Contains(direct.Keywords(), strings.ToUpper(name)) {
		return name
	}
	return sqltext.Identifier(name)
}
