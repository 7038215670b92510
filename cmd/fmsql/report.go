package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/report"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/shell"
	"github.com/fmsql/fmsql/sqlext/direct"
)

var _ = register(newReportCommand)

func newReportCommand() *cobra.Command {
	var test, output string
	command := &cobra.Command{
		Use:     "report DATABASE MODEL [--test SOURCE] -o FILE.html",
		Short:   "Write one HTML page that shows a model and how good it is",
		Example: "  fmsql report shop.db taste --test 'SELECT * FROM orders WHERE day >= 20241001' -o taste.html",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 2 || output == "" {
				return fmt.Errorf("usage: fmsql %s", command.Use)
			}
			if shell.IsSameFile(args[0], output) {
				return fmt.Errorf("write to %s: it is the database", output)
			}
			page, err := makeReport(command.Context(), args[0], args[1], test)
			if err != nil {
				return err
			}
			if output == "-" {
				_, err = command.OutOrStdout().Write(page)
				return err
			}
			return os.WriteFile(output, page, 0o666)
		},
		DisableFlagsInUseLine: true,
	}
	command.Flags().StringVar(&test, "test", "", "judge the model on `SOURCE`, a table or query kept out of training")
	command.Flags().StringVarP(&output, "output", "o", "", "write the page to `FILE`, or - for standard output")
	return command
}

func makeReport(ctx context.Context, database, model, test string) ([]byte, error) {
	conn, err := shell.Open(database, direct.ReadOnly)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer shell.Watch(ctx, conn)()
	page, err := report.Make(ctx, conn, model, test)
	if err != nil {
		return nil, fmt.Errorf("report on %s: %w", model, err)
	}
	return page, nil
}
