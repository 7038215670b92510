// Command reference writes docs/sql.md from the functions' own descriptions, and runs each example for its output.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/fmsql/fmsql/sqlext"
)

//go:generate go run .

const (
	pagePath     = "../../sql.md"
	introduction = `# SQL reference

<!-- Written by "go generate ./docs/...". Change the function's description in sqlext instead. -->

[Models](models.md) explains names, sources, options, tasks and column roles. The examples run on the database that
` + "`fmsql demo --database demo.db`" + ` makes, whose data is generated. In the shell,
` + "`.help NAME`" + ` shows the same text.

`
)

func main() {
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func write() error {
	dir, err := os.MkdirTemp("", "reference")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	command, database := filepath.Join(dir, "fmsql"), filepath.Join(dir, "demo.db")
	if _, err := run("go", "build", "-o", command, "github.com/fmsql/fmsql/cmd/fmsql"); err != nil {
		return err
	}
	if _, err := run(command, "demo", "--database", database); err != nil {
		return err
	}
	text, err := page(func(example string) (string, error) { return run(command, "-box", database, example) })
	if err != nil {
		return err
	}
	return os.WriteFile(pagePath, []byte(text), 0o644)
}

func run(program string, args ...string) (string, error) {
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("run %s %q: %w\n%s", program, args, err, output)
	}
	return string(output), nil
}

func page(outputOf func(example string) (string, error)) (string, error) {
	var index, sections strings.Builder
	index.WriteString("| Function | What it does |\n|---|---|\n")
	for _, f := range sqlext.Reference() {
		output, err := outputOf(f.Example)
		if err != nil {
			return "", err
		}
		firstParagraph, _, _ := strings.Cut(f.Text, "\n\n")
		firstSentence, _, _ := strings.Cut(strings.ReplaceAll(firstParagraph, "\n", " "), ". ")
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s. |\n", f.Name(), strings.TrimSuffix(firstSentence, "."))
		fmt.Fprintf(&sections, "\n## %s\n\n`%s`", f.Name(), f.Signature)
		if len(f.Columns) > 0 {
			fmt.Fprintf(&sections, " is a table of `%s`.", strings.Join(f.Columns, ", "))
		}
		fmt.Fprintf(&sections, "\n\n%s\n\n```sql\n%s\n```\n\n```text\n%s```\n", f.Text, f.Example, output)
	}
	return introduction + index.String() + sections.String(), nil
}
