package shell

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/loadflags"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

// importFile loads a file as fmsql load table does, but adds to a table that exists, as sqlite3 does.
func (s *shell) importFile(ctx context.Context, args []string) error {
	flags := commandFlags()
	readShared, readTable := loadflags.Shared(flags), loadflags.Table(flags)
	isCSV, schema := flags.Bool("csv", false, ""), flags.String("schema", "", "")
	args, err := parseCommandFlags(flags, args)
	if err != nil || len(args) != 2 {
		return cmp.Or(err, errUsage)
	}
	shared, sharedErr := readShared()
	options, err := readTable(shared)
	if err := cmp.Or(sharedErr, err); err != nil {
		return err
	}
	options.Name, options.Schema, options.Stdin, options.ByPosition = args[1], *schema, os.Stdin, true
	options.Existing = cmp.Or(options.Existing, loaders.Append)
	options.Progress = s.bar.Loading
	// The separators that modes start with say nothing of the file; one that the user chose does.
	if chosen := s.format.Separator; !*isCSV && chosen != "|" && chosen != "," {
		options.Separator = cmp.Or(options.Separator, chosen)
	}

	report, err := table.Load(ctx, s.conn, args[0], options)
	s.bar.Clear()
	if err != nil {
		return err
	}
	err = s.stdout.Flush()
	fmt.Fprint(os.Stderr, render.Tame(report.String()))
	return err
}
