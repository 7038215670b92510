// Command fmsql is a SQLite shell with recommendation, fuzzy rules and classification built in.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"
)

// subcommands holds a constructor for each subcommand. The file that defines one calls register.
var subcommands []func() *cobra.Command

// register adds a subcommand: var _ = register(newThingCommand). Its context ends on Ctrl-C.
func register(constructor func() *cobra.Command) struct{} {
	subcommands = append(subcommands, constructor)
	return struct{}{}
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) (status int) {
	root := &cobra.Command{
		Use:           "fmsql",
		Short:         "Recommendation, fuzzy rules and classification in SQL",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	for _, constructor := range subcommands {
		root.AddCommand(constructor())
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	root.SetArgs(args)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		return 1
	}
	return 0
}
