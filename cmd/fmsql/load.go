package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/connection"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/loadflags"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/progress"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/bibsonomy"
	"github.com/fmsql/fmsql/loaders/movielens"
	"github.com/fmsql/fmsql/loaders/table"
	"github.com/fmsql/fmsql/sqlext/direct"
)

func newLoadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "load",
		Short: "Load MovieLens, a BibSonomy dump or any table into a database",
		Long:  "A load is all or nothing, and leaves a table that holds rows alone unless told --replace or --append.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var names []string
			for _, loader := range cmd.Commands() {
				names = append(names, loader.Name())
			}
			return fmt.Errorf("there is no loader %q%s", args[0], suggest.Hint(args[0], names))
		},
	}
	cmd.AddCommand(newLoadMovieLensCommand(), newLoadTableCommand(), newLoader(&cobra.Command{
		Use:   "bibsonomy DATABASE SOURCE",
		Short: "Load a BibSonomy dump, from a folder or an archive",
		Long: "Makes the tables tas, bookmark and taggers, and the view tagger_profiles, from the files tas,\n" +
			"bookmark and user and their twins that end in _spam. The files may be compressed.",
		Example: "  fmsql load bibsonomy tags.db dump/",
	}, bibsonomy.Load))
	return cmd
}

func newLoadMovieLensCommand() *cobra.Command {
	var downloader movielens.Downloader
	cmd := newLoader(&cobra.Command{
		Use:   "movielens DATABASE SOURCE",
		Short: "Load any edition of MovieLens, from a folder or a zip, or by name",
		Long: "Makes the tables users, movies, movie_genres, ratings, tags and links, and the views user_features\n" +
			"and movie_features. An edition's name downloads it, once:\n" +
			strings.Join(movielens.Editions(), ", ") + ".",
		Example: "  fmsql load movielens movies.db ml-100k.zip\n  fmsql load movielens movies.db ml-1m",
	}, func(ctx context.Context, conn loaders.Conn, source string, options loaders.Options) (loaders.Report, error) {
		downloader.Progress = options.Progress
		path, err := downloader.Locate(ctx, source)
		if err != nil {
			return loaders.Report{}, err
		}
		return movielens.Load(ctx, conn, path, options)
	})
	cmd.Flags().StringVar(&downloader.Mirror, "mirror", "",
		"download from this `URL` of a folder, in place of GroupLens")
	cmd.Flags().StringVar(&downloader.Cache, "cache", "",
		"keep downloads in this `folder`, in place of your cache folder")
	return cmd
}

func newLoadTableCommand() *cobra.Command {
	var options table.Options
	cmd := &cobra.Command{
		Use:   "table DATABASE FILE...",
		Short: "Load CSV, TSV, libsvm, Parquet, xlsx or JSON lines, from files or standard input (-)",
		Long: "Finds the separator, the header and the type of each column, and prints what it decided.\n" +
			"A FILE may be compressed, or be a folder or a pattern. The flags are for what a file leaves open.",
		Example: "  fmsql load table shop.db orders.csv\n" +
			"  cut -f1-3 log.tsv | fmsql load table shop.db - --name clicks",
	}
	cmd.Flags().StringVar(&options.Name, "name", "", "the `table` to load into, in place of one named like the file")
	loadflags.Table(cmd.Flags(), &options)
	load := func(ctx context.Context, conn loaders.Conn, _ string, shared loaders.Options) (loaders.Report, error) {
		options.Options, options.Stdin = shared, cmd.InOrStdin()
		return table.LoadAll(ctx, conn, cmd.Flags().Args()[1:], options)
	}
	return newLoader(cmd, load)
}

// loadFunc loads the source at a path.
type loadFunc func(context.Context, loaders.Conn, string, loaders.Options) (loaders.Report, error)

// newLoader completes a command that takes a database and a source.
func newLoader(cmd *cobra.Command, load loadFunc) *cobra.Command {
	var options loaders.Options
	loadflags.Shared(cmd.Flags(), &options)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) < 2 || len(args) > 2 && !strings.HasSuffix(cmd.Use, "...") {
			return wrongUsage(cmd)
		}
		// A load holds little and allocates much, so the collector would run every few megabytes. It counts this block,
		// which is never touched and so takes no memory. A higher GOGC would also multiply what a workbook holds.
		defer runtime.KeepAlive(make([]byte, 16<<20))
		bar := progress.New(cmd.ErrOrStderr())
		options.Progress = bar.Loading
		var report loaders.Report
		err := connection.Use(cmd.Context(), args[0], direct.ReadWrite, func(conn *direct.Conn) (err error) {
			defer bar.Clear()
			report, err = load(cmd.Context(), conn, args[1], options)
			return err
		})
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), render.Sanitize(report.String()))
		return err
	}
	return cmd
}
