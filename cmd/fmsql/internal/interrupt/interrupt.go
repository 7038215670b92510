// Package interrupt turns Ctrl-C into the end of a context.
package interrupt

import (
	"context"
	"errors"
	"os"
	"os/signal"
)

// Err is how the user is told that Ctrl-C has stopped the work.
var Err = errors.New("interrupted")

// Context ends at the first Ctrl-C. A second one ends the process, wherever it is stuck.
func Context() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop)
	return ctx
}
