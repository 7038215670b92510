// Package progress shows how far a load or a training has come, on a terminal only.
package progress

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/sqlext"
)

// patience is how long work runs before it earns a bar.
const patience = 200 * time.Millisecond

// Bar is one line that follows one piece of work after another. It is safe for concurrent use.
type Bar struct {
	terminal io.Writer // nil if nobody watches

	mu      sync.Mutex
	started time.Time
	label   string
	total   int64
	shown   *progressbar.ProgressBar
}

// New returns a bar that draws on w if that is a terminal, and otherwise does nothing.
func New(w io.Writer) *Bar {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &Bar{terminal: w}
	}
	return &Bar{}
}

// Loading shows the progress of a loader.
func (b *Bar) Loading(p loaders.Progress) { b.Update(p.Step, p.Done, p.Total) }

// Training shows the progress of a model.
func (b *Bar) Training(p sqlext.Progress) {
	b.Update(p.Model+": "+p.Stage, int64(p.Done), int64(p.Total))
}

// Update says that done units of total are finished. Where the total is unknown, pass 0.
func (b *Bar) Update(label string, done, total int64) {
	if b.terminal == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.started.IsZero() {
		b.started = time.Now()
	}
	if time.Since(b.started) < patience {
		return
	}
	if b.shown == nil || label != b.label || total != b.total {
		b.erase()
		b.label, b.total, b.shown = label, total, b.draw(label, total)
	}
	if total > 0 {
		done = min(done, total)
	}
	_ = b.shown.Set64(done) // a terminal that cannot be drawn on is no reason to stop the work
}

// Clear removes the bar. Call it before printing anything else; the bar can be used again.
func (b *Bar) Clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	b.started = time.Time{}
}

func (b *Bar) erase() {
	if b.shown != nil {
		_, _ = io.WriteString(b.terminal, "\r\x1b[2K")
		b.shown = nil
	}
}

func (b *Bar) draw(label string, total int64) *progressbar.ProgressBar {
	if total <= 0 {
		total = -1
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(b.terminal),
		progressbar.OptionSetDescription(render.Tame(label)),
		progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionUseANSICodes(true),
		progressbar.OptionThrottle(80*time.Millisecond))
}
