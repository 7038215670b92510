package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

func newLoadTableCommand() *cobra.Command {
	var (
		options          table.Options
		header, noHeader bool
	)
	cmd := &cobra.Command{
		Use:   "table DATABASE FILE",
		Short: "Load a CSV, TSV or libsvm file, or standard input (-)",
		Long: "Finds the separator, the header and the type of each column, and prints what it decided.\n" +
			"The file may be compressed. The flags are for what a file leaves open.",
		Example: "  fmsql load table shop.db orders.csv\n  cut -f1-3 log.tsv | fmsql load table shop.db - --name clicks",
	}
	newLoader(cmd, func(ctx context.Context, conn loaders.Conn, path string, shared loaders.Options) (loaders.Report, error) {
		switch {
		case header && noHeader:
			return loaders.Report{}, errors.New("pass --header or --no-header, not both")
		case header:
			options.Header = table.WithHeader
		case noHeader:
			options.Header = table.NoHeader
		}
		names := map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";"}
		if separator, ok := names[strings.ToLower(options.Separator)]; ok {
			options.Separator = separator
		}
		options.Options, options.Stdin = shared, cmd.InOrStdin()
		return table.Load(ctx, conn, path, options)
	})
	flags := cmd.Flags()
	flags.StringVar(&options.Name, "name", "", "the `table` to load into, in place of one named like the file")
	flags.StringSliceVar(&options.Columns, "columns", nil, "`names` for the columns, in place of any header: a,b,c")
	flags.StringToStringVar(&options.Types, "types", nil, "`column=type` pairs, of integer, real, text and date: zip=text,day=date")
	flags.StringVar(&options.Separator, "separator", "", "the `text` between fields, or tab or space")
	flags.BoolVar(&header, "header", false, "the first row names the columns")
	flags.BoolVar(&noHeader, "no-header", false, "the first row is data")
	flags.IntVar(&options.Skip, "skip", 0, "leave out this many `lines` at the top")
	flags.BoolVar(&options.NoQuotes, "no-quotes", false, "double quotes are text like any other")
	flags.BoolVar(&options.Ragged, "ragged", false, "fill short rows with NULL")
	return cmd
}
