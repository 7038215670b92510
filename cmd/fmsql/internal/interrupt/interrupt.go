// Package interrupt turns Ctrl-C into the end of a context.
package interrupt

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"time"
)

// Err is how the user is told that Ctrl-C has stopped the work.
var Err = errors.New("interrupted")

// moment is how long the process runs before it listens. Listening starts two threads, which takes a fifth of a short
// command's time. Until then Ctrl-C ends the process, and SQLite undoes any unfinished write.
const moment = 20 * time.Millisecond

// Context ends at the first Ctrl-C. A second one ends the process, wherever it is stuck.
func Context() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	time.AfterFunc(moment, func() {
		defer cancel()
		pressed, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		<-pressed.Done()
	})
	return ctx
}
