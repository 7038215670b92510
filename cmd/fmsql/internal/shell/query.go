package shell

import "github.com/fmsql/fmsql/value"

// rows runs one of the shell's own queries, with text parameters, and gives every cell as text. NULL is empty.
func (s *shell) rows(sql string, args ...string) (rows [][]string, err error) {
	err = s.each(sql, args, func(row []value.Value) error {
		texts := make([]string, len(row))
		for i, cell := range row {
			if cell.Kind != value.Null {
				texts[i] = cell.Clone().String()
			}
		}
		rows = append(rows, texts)
		return nil
	})
	return rows, err
}

// texts is rows for a query with one column.
func (s *shell) texts(sql string, args ...string) (texts []string, err error) {
	rows, err := s.rows(sql, args...)
	for _, row := range rows {
		texts = append(texts, row[0])
	}
	return texts, err
}

func (s *shell) exec(sql string, args ...string) error {
	_, err := s.rows(sql, args...)
	return err
}

func (s *shell) each(sql string, args []string, visit func([]value.Value) error) error {
	values := make([]value.Value, len(args))
	for i, arg := range args {
		values[i] = value.String(arg)
	}
	return s.conn.Query(sql, values, visit)
}
