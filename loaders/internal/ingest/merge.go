package ingest

import (
	"fmt"
	"slices"
	"strings"
)

// merging runs fill so that a row whose key is in the table already only fills that row's NULLs. If the two rows
// disagree, the key's constraint fails as usual.
func (l *Load) merging(target Target, fill func() error) error {
	var sameKey, agree, updates []string
	for _, name := range target.Columns {
		if slices.Contains(target.key, name) {
			sameKey = append(sameKey, fmt.Sprintf("%s = new.%[1]s", name))
		} else {
			agree = append(agree, fmt.Sprintf("(%s = new.%[1]s) IS NOT FALSE", name))
			updates = append(updates, fmt.Sprintf("%s = coalesce(%[1]s, new.%[1]s)", name))
		}
	}
	match := strings.Join(append(sameKey, agree...), " AND ")
	update := ""
	if len(updates) > 0 {
		update = fmt.Sprintf("UPDATE %s SET %s WHERE %s;", target.Table, strings.Join(updates, ", "), match)
	}
	err := l.Conn.Exec(fmt.Sprintf(`CREATE TEMP TRIGGER fmsql_merge BEFORE INSERT ON main.%s
		WHEN EXISTS (SELECT 1 FROM %[1]s WHERE %s) BEGIN %s SELECT raise(IGNORE); END`, target.Table, match, update))
	if err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return l.Conn.Exec("DROP TRIGGER temp.fmsql_merge")
}
