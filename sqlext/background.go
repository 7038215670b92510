package sqlext

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
)

const pollInterval = 40 * time.Millisecond

// Progress says how far long work on a model has come.
type Progress struct {
	Model, Stage string
	// Total is 0 where it is not known.
	Done, Total int
}

var progressHook atomic.Pointer[func(Progress)]

// OnProgress has report called, some 25 times a second, while any connection in the process trains a model.
// It runs inside the statement, so it must not use that connection. nil turns it off.
func OnProgress(report func(Progress)) { progressHook.Store(&report) }

func reportProgress(progress *Progress) {
	if report := progressHook.Load(); report != nil && *report != nil && progress != nil {
		(*report)(*progress)
	}
}

// inBackground runs work on another goroutine, while this one watches for an interrupt and reports progress.
// work must not use the connection.
func inBackground[T any](conn *bridge.Conn, model string, work func(context.Context, models.Progress) (T, error)) (none T, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var latest atomic.Pointer[Progress]
	var result T // the work's alone, until it is done
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- bridge.PanicError(cause)
			}
		}()
		var err error
		result, err = work(ctx, func(stage string, done, total int) { latest.Store(&Progress{model, stage, done, total}) })
		done <- err
	}()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var poll interruptPoll
	defer func() { _ = poll.Close() }()
	for {
		select {
		case err := <-done:
			return result, err
		case <-ticker.C:
			// The work is left to notice by itself, so that the caller never waits for a long step.
			if err := poll.run(conn); bridge.HasCode(err, bridge.Interrupted) {
				return none, err
			}
			reportProgress(latest.Load())
		}
	}
}

// interruptPoll asks whether the host wants the statement stopped. Any statement fails once the connection is
// interrupted, and older SQLites have no other way to ask. This one takes some 20,000 steps, which SQLite counts
// across its runs as long as none is stepped to its end, so that the host's progress handler is called too.
type interruptPoll struct{ *bridge.Stmt }

func (p *interruptPoll) run(conn *bridge.Conn) (err error) {
	if p.Stmt == nil {
		const steps = `WITH n(i) AS MATERIALIZED (VALUES (0), (1), (2), (3), (4), (5), (6), (7))
SELECT count(*) FROM n AS a, n AS b, n AS c, n AS d WHERE a.i + b.i + c.i + d.i < 0`
		if p.Stmt, _, err = conn.Prepare(steps); err != nil {
			return err
		}
	}
	if err := p.Bind(); err != nil {
		return err
	}
	_, err = p.Next()
	return err
}
