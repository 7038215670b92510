package shell

import (
	"slices"
	"strings"
)

// These lists serve hints and completion, so a database that cannot be read just gives none.

func (s *shell) tableNames() (names []string) {
	objects, _ := s.objects("type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'")
	for _, o := range objects {
		names = append(names, o.name)
	}
	return distinct(names)
}

func (s *shell) functionNames() []string {
	names, _ := s.texts("SELECT DISTINCT name FROM pragma_function_list WHERE name GLOB '[a-z]*' ORDER BY 1")
	return names
}

func (s *shell) tableFunctionNames() []string {
	names, _ := s.texts("SELECT name FROM pragma_module_list UNION VALUES ('json_each'), ('json_tree')")
	return names
}

// columnNames lists the columns of the tables and functions that sql names, or of all tables if it names none.
func (s *shell) columnNames(sql string) (names []string) {
	sql = strings.ToLower(sql)
	tables := s.tableNames()
	named := slices.DeleteFunc(slices.Concat(tables, s.tableFunctionNames()), func(table string) bool {
		return !strings.Contains(sql, strings.ToLower(table))
	})
	if len(named) == 0 {
		named = tables
	}
	for _, table := range named {
		columns, _ := s.texts("SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1", table)
		names = append(names, columns...)
	}
	return distinct(names)
}

func (s *shell) modelNames() []string {
	names, _ := s.texts("SELECT " + qualifiedModelName + " FROM ml_models ORDER BY 1")
	return names
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
