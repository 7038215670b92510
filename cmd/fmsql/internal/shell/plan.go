package shell

import (
	"slices"
	"strings"

	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

func isQueryPlan(sql string, columns []string) bool {
	return slices.Equal(columns, []string{"id", "parent", "notused", "detail"}) && strings.EqualFold(sql[:7], "EXPLAIN")
}

// printPlan draws the result of EXPLAIN QUERY PLAN as a tree.
func (s *shell) printPlan(stmt *direct.Stmt) error {
	type step struct {
		id     int64
		detail string
	}
	children := map[int64][]step{}
	err := stmt.Each(func(row []value.Value) error {
		children[row[1].Int()] = append(children[row[1].Int()], step{row[0].Int(), row[3].Clone().Text()})
		return nil
	})
	var draw func(parent int64, indent string)
	draw = func(parent int64, indent string) {
		steps := children[parent]
		delete(children, parent)
		for i, step := range steps {
			isLast := i == len(steps)-1
			s.out.printf("%s%s%s\n", indent, choose(isLast, "`--", "|--"), step.detail)
			draw(step.id, indent+choose(isLast, "   ", "|  "))
		}
	}
	if len(children) > 0 {
		s.out.printf("QUERY PLAN\n")
		draw(0, "")
	}
	return err
}
