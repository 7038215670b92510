package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/loadflags"
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

func newLoadTableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "table DATABASE FILE",
		Short: "Load a CSV, TSV or libsvm file, or standard input (-)",
		Long: "Finds the separator, the header and the type of each column, and prints what it decided.\n" +
			"The file may be compressed. The flags are for what a file leaves open.",
		Example: "  fmsql load table shop.db orders.csv\n" +
			"  cut -f1-3 log.tsv | fmsql load table shop.db - --name clicks",
	}
	name := cmd.Flags().String("name", "", "the `table` to load into, in place of one named like the file")
	readOptions := loadflags.Table(cmd.Flags())
	load := func(ctx context.Context, conn loaders.Conn, path string, shared loaders.Options) (loaders.Report, error) {
		options, err := readOptions(shared)
		if err != nil {
			return loaders.Report{}, err
		}
		options.Name, options.Stdin = *name, cmd.InOrStdin()
		return table.Load(ctx, conn, path, options)
	}
	return newLoader(cmd, load)
}
