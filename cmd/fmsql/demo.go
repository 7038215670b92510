package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/connection"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/demo"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/progress"
	"github.com/fmsql/fmsql/sqlext/direct"
)

func newDemoCommand() *cobra.Command {
	var options demo.Options
	cmd := &cobra.Command{
		Use:   "demo [SOURCE]",
		Short: "Take a tour: load, train, recommend and explain",
		Long: "Runs on generated data, with no download. With a SOURCE, the movies are MovieLens's: a folder, a\n" +
			"zip, or an edition's name, as for fmsql load movielens.",
		Example: "  fmsql demo\n  fmsql demo ml-100k --database movies.db",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				options.Source = args[0]
			}
			bar := progress.New(cmd.ErrOrStderr())
			defer bar.Clear()
			database := cmp.Or(options.Database, ":memory:")
			return connection.Use(cmd.Context(), database, direct.ReadWrite, func(conn *direct.Conn) error {
				return demo.Run(cmd.Context(), conn, cmd.OutOrStdout(), bar, options)
			})
		},
	}
	cmd.Flags().StringVar(&options.Database, "database", "", "keep the tables and models in this `file`")
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "make them anew, even if the file is in use")
	return cmd
}
