package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/sqlext"
	"github.com/google/go-cmp/cmp"
)

// Outputs are left out of the comparison, since rounding differs between processors.
func TestPageIsCurrent(t *testing.T) {
	written, err := os.ReadFile(pagePath)
	if err != nil {
		t.Fatal(err)
	}
	current, _ := page(func(string) (string, error) { return "", nil })
	outputs := regexp.MustCompile("(?s)```text\n.*?```")
	if diff := cmp.Diff(outputs.ReplaceAllString(current, ""), outputs.ReplaceAllString(string(written), "")); diff != "" {
		t.Errorf("run go generate ./docs/...\n%s", diff)
	}
}

func TestEveryFunctionHasAnExample(t *testing.T) {
	for _, f := range sqlext.Reference() {
		if f.Text == "" || !strings.Contains(f.Example, f.Name()) {
			t.Errorf("%s lacks its text, or an example that calls it", f.Name())
		}
	}
}
