package main

import (
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fmsql/fmsql/internal/shareddata"
)

// TestMain puts this program on the PATH as fmsql.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"fmsql": main}) }

func TestScripts(t *testing.T) { testscript.Run(t, testscript.Params{Dir: "testdata"}) }

// need skips a test whose program is absent, except in CI.
func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		shareddata.Unavailable(t, err.Error())
	}
}
