package shell

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/loadflags"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

// importFlags are those of fmsql load table, and two of sqlite3's.
type importFlags struct {
	*pflag.FlagSet
	readShared func() (loaders.Options, error)
	readTable  func(loaders.Options) (table.Options, error)
	isCSV      *bool
	schema     *string
}

func newImportFlags() importFlags {
	flags := commandFlags()
	return importFlags{
		flags, loadflags.Shared(flags), loadflags.Table(flags),
		flags.Bool("csv", false, "find the separator, whatever .separator has set"),
		flags.String("schema", "", "load into the attached database of this `name`"),
	}
}

// importFile loads a file as fmsql load table does, but adds to a table that exists, as sqlite3 does.
func (s *shell) importFile(ctx context.Context, args []string) error {
	flags := newImportFlags()
	args, err := parseCommandFlags(flags.FlagSet, args)
	if err != nil || len(args) != 2 {
		return cmp.Or(err, errUsage)
	}
	shared, sharedErr := flags.readShared()
	options, err := flags.readTable(shared)
	if err := cmp.Or(sharedErr, err); err != nil {
		return err
	}
	options.Name, options.Schema, options.Stdin, options.ByPosition = args[1], *flags.schema, os.Stdin, true
	options.Existing = cmp.Or(options.Existing, loaders.Append)
	options.Progress = s.bar.Loading
	// The separators that modes start with say nothing of the file; one that the user chose does.
	if chosen := s.format.Separator; !*flags.isCSV && chosen != "|" && chosen != "," {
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
