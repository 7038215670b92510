//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// terminal is the command behind a pseudo-terminal.
type terminal struct {
	t       *testing.T
	process *exec.Cmd
	keys    *os.File
	chunks  chan string
	unread  string
}

// The editor turns bracketed paste on once it has the keyboard, and off as it lets go.
const (
	editing = "\x1b[?2004h"
	running = "\x1b[?2004l"
)

var escapes = regexp.MustCompile(`\x1b(\[[0-9;? ]*[a-zA-Z]|D)|\r`)

func openTerminal(t *testing.T, home string, args ...string) *terminal {
	t.Helper()
	process := exec.Command("fmsql", args...)
	process.Dir, process.Env = home, append(os.Environ(), "HOME="+home, "TERM=xterm", "NO_COLOR=", "FMSQL_HISTORY=")
	keys, err := pty.StartWithSize(process, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, process: process, keys: keys, chunks: make(chan string, 1<<16)}
	go func() {
		defer close(term.chunks)
		for buffer := make([]byte, 1<<16); ; {
			n, err := keys.Read(buffer)
			if err != nil {
				return
			}
			term.chunks <- string(buffer[:n])
		}
	}()
	t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
		keys.Close()
	})
	return term
}

// until returns what is written before text.
func (term *terminal) until(text string) string {
	term.t.Helper()
	for deadline := time.After(time.Minute); ; {
		if before, after, found := strings.Cut(term.unread, text); found {
			term.unread = after
			return before
		}
		select {
		case chunk, open := <-term.chunks:
			if !open {
				term.t.Fatalf("it ended before %q, with %q", text, term.unread)
			}
			term.unread += chunk
		case <-deadline:
			term.t.Fatalf("no %q in %q", text, term.unread)
		}
	}
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	if _, err := term.keys.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// run presses keys at a prompt, and returns what is printed before the next, with its escape sequences.
func (term *terminal) run(keys string) string {
	term.t.Helper()
	term.press(keys)
	term.until(running)
	return term.until(editing)
}

// expect runs keys, and checks that the text printed holds each of wanted.
func (term *terminal) expect(keys string, wanted ...string) {
	term.t.Helper()
	printed := escapes.ReplaceAllString(term.run(keys), "")
	for _, want := range wanted {
		if !strings.Contains(printed, want) {
			term.t.Errorf("%q printed no %q:\n%s", keys, want, printed)
		}
	}
}

func openEditor(t *testing.T, home string, args ...string) *terminal {
	t.Helper()
	term := openTerminal(t, home, args...)
	term.until(editing)
	return term
}

func TestEditorEditsSeveralLines(t *testing.T) {
	term := openEditor(t, t.TempDir())
	term.expect("SELECT 'é東' AS a,\rNULL AS b;\r", "│ é東 │ NULL │")
	term.expect("SELECT 1\r+ 100;\x1b[A\x050\r", "│   110 │")
	term.expect("SELECT 7 --+ 2;\x1b[D\x1b[D\x1b[D\x1b[D\x1b\r\r", " 9 │")
	term.expect("\x1b[200~.mode csv\nSELECT 1,\n2;\n.mode auto\x1b[201~\r", "1,2\n")
	term.press("SELECT 'text'")
	term.until("\x1b[32mSELECT\x1b[0m \x1b[33m'text'\x1b[0m")
	term.expect(", nope;\r", "Error: no such column: nope\n  SELECT 'text', nope;\n                 ^\n")
	term.expect("help\r", ".tables")
	term.press("\x04")
	if err := term.process.Wait(); err != nil {
		t.Errorf("Ctrl-D: %v", err)
	}
}

func TestEditorRemembersAcrossSessions(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".fmsqlrc"), []byte(".mode json\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	openEditor(t, home).expect("SELECT 6 *\r7 AS n;\r", `[{"n":42}]`)
	openEditor(t, home).expect("\x1b[A\r", `[{"n":42}]`)
}

func TestEditorCompletes(t *testing.T) {
	term := openEditor(t, t.TempDir(), "-cmd", `CREATE TABLE orders(customer_id, product_id, "unit price");
		INSERT INTO orders VALUES (1, 1, 5), (1, 2, 5), (2, 2, 5), (2, 3, 5), (3, 1, 5);
		SELECT fm_train('basket', 'SELECT customer_id, product_id FROM orders', NULL)`)
	term.expect("sele\t max(o.custo\t), max(o.unit\t) FROM orde\t AS o;\r", `max(o.customer_id) │ max(o."unit price")`)
	term.expect("SELECT item FROM ml_recom\t('ba\t, 1);\r", "│    3 │")
	term.expect(".tab\t\r", "orders")
	term.expect(".models b\t\r", "task ", " ranking\n")
}

func TestCtrlCStopsTheStatementAndNotTheShell(t *testing.T) {
	term := openEditor(t, t.TempDir())
	term.run("CREATE TABLE kept AS SELECT 'still here' AS a;\r")
	term.press(".mode list\r")
	term.run("")
	term.press("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)\r")
	term.press("SELECT 'run' || i FROM n WHERE i = 1;\r")
	term.until("run1")
	term.press("\x03")
	term.until("interrupted")
	term.until(editing)
	term.run("DROP TABLE kept;\x03SELECT * FROM kept;\r")
	term.expect("", "still here")
	term.run("SELECT ml_\t\x03")
	term.expect("SELECT 6 * 7;\r", "42\n")
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	const title = "\x1b]0;owned\x07"
	term := openEditor(t, t.TempDir(), "-cmd",
		`CREATE TABLE "t`+title+`"("c`+title+`"); CREATE VIEW v AS SELECT * FROM "t`+title+`";
		INSERT INTO "t`+title+`" VALUES ('`+title+`'), (CAST('`+title+`' AS BLOB)), (char(155) || '0;owned');`)
	inputs := []string{"SELECT * FROM v;", "SELECT json_extract(1, (SELECT * FROM v));", ".tables", ".schema", ".dump"}
	for _, mode := range []string{"list", "csv", "box", "line", "json", "quote"} {
		inputs = append(inputs, "\x1b[200~.mode "+mode+"\nSELECT * FROM v;\x1b[201~")
	}
	for _, input := range inputs {
		printed := term.run(input + "\r")
		if !strings.Contains(printed, "␛]0;owned␇") || strings.ContainsAny(printed, "\a\u009b") {
			t.Errorf("%q printed %q", input, printed)
		}
	}
}
