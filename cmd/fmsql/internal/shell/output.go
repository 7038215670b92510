package shell

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/term"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/outfile"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
)

// output is where results go. An error in writing stays until Flush returns it.
type output struct {
	*bufio.Writer
	terminal *interruptible   // if it is one
	workbook *render.Workbook // if results go to one
	hasBOM   bool             // and so is meant for a spreadsheet
	// finish ends the output, after a command that gave this error.
	finish func(error) error
}

func newOutput(w io.Writer) *output {
	out := &output{Writer: bufio.NewWriterSize(w, 1<<16), finish: func(err error) error { return err }}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		out.terminal = &interruptible{File: file}
		out.Reset(out.terminal)
	}
	return out
}

// interruptible drops what is written once it is stopped, so that Ctrl-C does not wait for a long table.
type interruptible struct {
	*os.File
	stopped <-chan struct{}
}

func (t *interruptible) Write(data []byte) (int, error) {
	select {
	case <-t.stopped:
		return len(data), nil
	default:
		return t.File.Write(data)
	}
}

func (o *output) stopAt(ctx context.Context) {
	if o.terminal != nil && o.Flush() == nil {
		o.terminal.stopped = ctx.Done()
	}
}

// screen describes the terminal as it is now, or is nil.
func (o *output) screen() *render.Screen {
	if o.terminal == nil {
		return nil
	}
	width, _, _ := term.GetSize(int(o.terminal.Fd()))
	return &render.Screen{Width: cmp.Or(max(width, 0), 80), Colour: os.Getenv("NO_COLOR") == "" && !isDumbTerminal()}
}

func isDumbTerminal() bool { return os.Getenv("TERM") == "dumb" }

// printf writes text that may hold names from the database.
func (o *output) printf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if o.terminal != nil {
		text = render.Sanitize(text)
	}
	_, _ = o.WriteString(text)
}

func (o *output) printLines(lines []string) {
	for _, line := range lines {
		o.printf("%s\n", line)
	}
}

// restoreOutput finishes the present output after a command that gave err, and goes back to standard output.
func (s *shell) restoreOutput(err error) error {
	previous := s.out
	s.out, s.once = s.stdout, false
	return previous.finish(cmp.Or(err, previous.Flush()))
}

func (s *shell) setOutput(_ context.Context, args []string) error { return s.redirect(args, false) }

func (s *shell) setOutputOnce(_ context.Context, args []string) error { return s.redirect(args, true) }

func (s *shell) redirect(args []string, once bool) error {
	flags := commandFlags()
	bom := flags.Bool("bom", false, "")
	args, err := parseCommandFlags(flags, args)
	if err != nil {
		return err
	}
	if err := s.restoreOutput(nil); err != nil || len(args) == 0 || args[0] == "stdout" {
		return err
	}
	if len(args) > 1 && !strings.HasPrefix(args[0], "|") {
		return fmt.Errorf("write to %s: found %q after it; put a name with spaces in quotes", args[0], args[1])
	}
	out, err := s.openOutput(strings.Join(args, " "), once)
	if err != nil {
		return err
	}
	if s.out, s.once = out, once; *bom && out.workbook == nil {
		out.hasBOM = true
		out.printf("\ufeff")
	}
	return nil
}

func (s *shell) openOutput(name string, once bool) (*output, error) {
	switch {
	case name == "off":
		return newOutput(io.Discard), nil
	case name == "stderr":
		return newOutput(os.Stderr), nil
	case strings.HasPrefix(name, "|"):
		return pipeTo(name[1:])
	case strings.EqualFold(filepath.Ext(name), ".xlsx"):
		return s.openWorkbook(name)
	case once:
		file, err := outfile.Create(s.conn, name)
		if err != nil {
			return nil, err
		}
		out := newOutput(file.File)
		out.finish = file.Finish
		return out, nil
	}
	// A script may read this file while it is being written.
	if err := outfile.Check(s.conn, name); err != nil {
		return nil, err
	}
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	out := newOutput(file)
	out.finish = func(err error) error { return cmp.Or(err, file.Close()) }
	return out, nil
}

func (s *shell) openWorkbook(name string) (*output, error) {
	file, err := outfile.Create(s.conn, name)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	out := newOutput(&text)
	out.workbook = render.NewWorkbook()
	out.finish = func(err error) error {
		defer out.workbook.Close()
		if text.Len() > 0 && !s.echo && !s.changes {
			err = cmp.Or(err, fmt.Errorf("write to %s: a workbook takes only the results of queries", name))
		}
		if err == nil {
			err = out.workbook.Save(file)
		}
		return file.Finish(err)
	}
	return out, nil
}

// printer returns the printer for one result.
func (o *output) printer(format render.Format, columns []string) (render.Printer, error) {
	if o.workbook != nil {
		return o.workbook.Sheet(columns)
	}
	format.NoFormulas = o.hasBOM
	return render.New(o.Writer, format, o.screen(), columns), nil
}

func pipeTo(command string) (*output, error) {
	process := systemCommand(command)
	pipe, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	out := newOutput(lenientPipe{pipe})
	out.finish = func(err error) error {
		pipe.Close()
		if failure := process.Wait(); failure != nil && err == nil {
			return fmt.Errorf("run %s: %w", command, failure)
		}
		return err
	}
	return out, nil
}

// lenientPipe lets a pager or head stop reading. The reader's exit status tells whether it failed.
type lenientPipe struct{ io.Writer }

func (p lenientPipe) Write(data []byte) (int, error) {
	_, _ = p.Writer.Write(data)
	return len(data), nil
}

func systemCommand(command string) *exec.Cmd {
	process := exec.Command("sh", "-c", command)
	if runtime.GOOS == "windows" {
		process = exec.Command("cmd", "/C", command)
	}
	process.Stdout, process.Stderr = os.Stdout, os.Stderr
	return process
}
