// Package shell runs SQL and dot commands as sqlite3 does, from arguments, a script or a terminal.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/connection"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/interrupt"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/progress"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/sqlext"
	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

const inMemory = ":memory:"

// shell is a connection and the settings of the one who uses it.
type shell struct {
	conn *direct.Conn
	path string

	format     render.Format
	headersSet bool // by the user, so no mode changes them
	bail       bool
	echo       bool
	timer      bool
	changes    bool
	parameters map[string]value.Value

	stdout *output
	out    *output // stdout, or where .output or .once leads
	once   bool    // out lasts for one more command
	bar    *progress.Bar
	depth  int // of .read
}

// exit ends the shell with a status. It travels as an error.
type exit int

const quit = exit(0)

func (e exit) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// errReported is a failure that the user has been told of.
var errReported = errors.New("failed")

// Main runs the shell with the arguments of the command, and returns its exit status.
// usage gives the start of the help text.
func Main(args []string, usage func() string) (status int) {
	s := &shell{format: render.Default(), stdout: newOutput(os.Stdout), bar: progress.New(os.Stderr)}
	s.out, s.parameters = s.stdout, map[string]value.Value{}
	err := s.main(args, usage)
	if code := exit(0); errors.As(err, &code) {
		status, err = int(code), nil
	}
	// An error in writing comes back at every flush, so only the first failure is told.
	if s.report(cmp.Or(err, s.close())) != nil {
		return 1
	}
	return status
}

func (s *shell) main(args []string, usage func() string) error {
	call, err := s.parseFlags(args, usage)
	if err != nil {
		return err
	}
	if err := s.open(call.database, call.access); err != nil {
		return err
	}
	sqlext.OnProgress(s.bar.Training)

	isInteractive := s.stdout.terminal != nil && term.IsTerminal(int(os.Stdin.Fd())) && !isDumbTerminal()
	if isInteractive && len(call.inputs) == 0 && !call.batch {
		return s.interact(call)
	}
	ctx := interrupt.Context()
	if err := s.setUp(ctx, call); err != nil {
		return err
	}
	if len(call.inputs) == 0 {
		return s.runScript(ctx, os.Stdin, position{line: 1})
	}
	for _, input := range call.inputs {
		if err := s.runInput(ctx, input, position{}); err != nil {
			return err
		}
	}
	return nil
}

// setUp runs -init and then the other flags in order. As in sqlite3, a failure there matters only with -bail.
func (s *shell) setUp(ctx context.Context, call invocation) error {
	if call.init != "" {
		if err := s.report(s.read(ctx, []string{call.init})); s.stopsAt(ctx, err) {
			return err
		}
	}
	for _, step := range call.steps {
		if err := s.report(step(ctx)); s.stopsAt(ctx, err) {
			return err
		}
	}
	return nil
}

// stopsAt reports whether the inputs after one that ended so are to be left out.
func (s *shell) stopsAt(ctx context.Context, err error) bool {
	return err != nil && (s.bail || ctx.Err() != nil || errors.As(err, new(exit)))
}

// open replaces the connection, which stays if the new one cannot be had.
func (s *shell) open(path string, access direct.Mode) error {
	conn, err := connection.Open(path, access)
	if err != nil {
		return err
	}
	previous := s.conn
	s.conn, s.path = conn, path
	if previous != nil {
		return previous.Close()
	}
	return nil
}

func (s *shell) close() error {
	err := cmp.Or(s.restoreOutput(nil), s.stdout.Flush())
	if s.conn != nil {
		err = cmp.Or(err, s.conn.Close())
	}
	return err
}
