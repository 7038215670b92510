package bridge

import (
	"fmt"
	"regexp"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
)

// Schemas lists the connection's databases in the order in which SQLite searches them, without "temp".
func (c *Conn) Schemas() (schemas []string, err error) {
	err = c.Query("PRAGMA database_list", nil, func(row []value.Value) error {
		if name := row[1].Clone().Text(); name != "temp" {
			schemas = append(schemas, name)
		}
		return nil
	})
	return schemas, err
}

// refuseSchemaCall fails if a table's definition calls the function. SQLite 3.40 runs a direct-only function from
// a CHECK constraint, and does not tell the function who called.
func (c *Conn) refuseSchemaCall(function string) error {
	schemas, err := c.Schemas()
	if err != nil {
		return err
	}
	for _, schema := range schemas {
		query := "SELECT name, sql FROM " + sqltext.Identifier(schema) + ".sqlite_master " +
			"WHERE lower(type) NOT IN ('view', 'trigger') AND instr(lower(sql), ?)"
		err := c.Query(query, []value.Value{value.String(function)}, func(row []value.Value) error {
			const closingQuote, blanks = `["'\]\x60]?`, `([\s\v\x{feff}]|/\*.*\*/|--.*\n)*`
			call := regexp.MustCompile(`(?is)\(.*\b` + regexp.QuoteMeta(function) + closingQuote + blanks + `\(`)
			if call.MatchString(row[1].Text()) {
				return fmt.Errorf("unsafe use: the definition of %s calls this function; drop that table first",
					row[0].Quoted())
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
