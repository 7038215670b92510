// Command fmsql is a SQLite shell with recommendation, fuzzy rules and classification built in.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/shell"
)

// subcommands holds a constructor for each subcommand. The file that defines one calls register.
var subcommands []func() *cobra.Command

// register adds a subcommand: var _ = register(newThingCommand). Its context ends on Ctrl-C.
func register(constructor func() *cobra.Command) struct{} { //nolint:unparam // the result lets a variable call it
	subcommands = append(subcommands, constructor)
	return struct{}{}
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) (status int) {
	root := &cobra.Command{Use: "fmsql", SilenceErrors: true, SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	for _, constructor := range subcommands {
		root.AddCommand(constructor())
	}
	if slices.Equal(args, []string{"help"}) {
		args = []string{"-help"}
	}
	// The shell reads its own flags, because sqlite3's are long but have one dash.
	isNamed := func(c *cobra.Command) bool { return c.Name() == args[0] }
	if len(args) == 0 || args[0] != "help" && !slices.ContainsFunc(root.Commands(), isNamed) {
		return shell.Main(args, func() string { return usage(root) })
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process, wherever it is stuck
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, "Error:", render.Tame(err.Error()))
	return 1
}

func usage(root *cobra.Command) string {
	var text strings.Builder
	text.WriteString(`Recommendation, fuzzy rules and classification in SQL.

Usage:
  fmsql [FLAG...] [DATABASE [SQL...]]   run SQL, standard input or the editor
  fmsql COMMAND ...                     see fmsql help COMMAND

Commands:
`)
	for _, command := range root.Commands() {
		fmt.Fprintf(&text, "  %-8s %s\n", command.Name(), command.Short)
	}
	return text.String()
}
