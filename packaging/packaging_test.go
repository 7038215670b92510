//go:build integration

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/fmsql/fmsql/internal/shareddata"
)

// The main job, which every package must do: these statements follow testdata/ratings.sql.
const (
	train = "SELECT fm_train('taste', 'ratings', 'rating')"
	ask   = "SELECT group_concat(item) FROM (SELECT item FROM ml_recommend('taste', 196, 3) ORDER BY item)"
	want  = "2,4,6"
)

func TestWheel(t *testing.T) {
	t.Parallel()
	python, dir := pythonWithExtensions(t), t.TempDir()
	run(t, dir, "python3", "-m", "pip", "install", "--no-index", "--target", dir, pack(t, wheel))
	holds(t, filepath.Join(dir, "fmsql-"+version+".dist-info/licenses/NOTICES"), "The Go Authors", "Josh Baker")
	copyFile(t, "testdata/use.py", dir)
	doesMainJob(t, dir, python, "use.py")
}

func TestNPMPackage(t *testing.T) {
	t.Parallel()
	need(t, "npm")
	dir := t.TempDir()
	run(t, dir, "npm", "install", "--prefix", dir, "--offline", pack(t, npm))
	check(t, os.Symlink(betterSQLite(t), filepath.Join(dir, "node_modules", "better-sqlite3")))
	holds(t, filepath.Join(dir, "node_modules/fmsql/NOTICES"), "The Go Authors", "The Gonum Authors")
	if runtime.GOOS == "linux" {
		holds(t, filepath.Join(dir, "node_modules/fmsql/package.json"), `"libc": [`)
	}
	copyFile(t, "testdata/use.mjs", dir)
	doesMainJob(t, dir, "node", "use.mjs")
}

func TestCommandArchive(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run(t, dir, "tar", "-xzf", pack(t, archive), "--strip-components", "1")
	holds(t, filepath.Join(dir, "NOTICES"), "Yasuhiro Matsumoto", "excelize", "Apache License")
	commandWorks(t, filepath.Join(dir, "fmsql"))
}

// The command, the wheel and a Go program are each built from a clone, outside the checkout.
func TestInstallFromGitURL(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// A repository of the files as they are now, so that changes are tested before they are committed.
	repository := filepath.Join(dir, "fmsql.git")
	run(t, dir, "git", "init", "--bare", repository)
	git := []string{"git", "--git-dir", repository, "--work-tree", ".", "-c", "user.name=test", "-c", "user.email="}
	run(t, "..", append(git, "add", "--all")...)
	run(t, "..", append(git, "commit", "--no-gpg-sign", "--message", "Test")...)

	clone := filepath.Join(dir, "clone")
	run(t, dir, "git", "clone", "file://"+repository, clone)
	run(t, clone, "env", "GOBIN="+dir, "make", "install")
	run(t, clone, "make", "wheel")
	wheels, _ := filepath.Glob(filepath.Join(clone, "dist", "*.whl"))
	python := t.TempDir()
	run(t, python, append([]string{"python3", "-m", "pip", "install", "--no-index", "--target", python}, wheels...)...)
	importsFrom(t, clone)
	check(t, os.RemoveAll(clone))
	commandWorks(t, filepath.Join(dir, "fmsql"))
	copyFile(t, "testdata/use.py", python)
	doesMainJob(t, python, pythonWithExtensions(t), "use.py")
}

// importsFrom builds and runs a module that imports the one in a folder.
func importsFrom(t *testing.T, root string) {
	t.Helper()
	const module = "github.com/fmsql/fmsql"
	dir := t.TempDir()
	copyFile(t, "testdata/app/main.go", dir)
	copyFile(t, "../go.sum", dir)
	run(t, dir, "go", "mod", "init", "example.com/app")
	run(t, dir, "go", "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+root)
	// Without make's tag SQLite is compiled anew, so it is not optimised.
	run(t, dir, "env", "GOFLAGS=-mod=mod", "CGO_CFLAGS=-O0", "go", "build", "-o", "app")
	doesMainJob(t, dir, "./app")

	compiled := run(t, dir, "go", "list", "-deps")
	for library := range strings.FieldsSeq("cobra readline excelize parquet") {
		if strings.Contains(compiled, library) {
			t.Errorf("an app that imports sqlext compiles %s", library)
		}
	}
}

// commandWorks runs the command in an empty folder.
func commandWorks(t *testing.T, command string) {
	t.Helper()
	dir := t.TempDir()
	doesMainJob(t, dir, command, "movies.db")
	run(t, dir, command, "demo")
	run(t, dir, command, ":memory:", "CREATE VIRTUAL TABLE notes USING fts5(text)")
}

// doesMainJob gives a program the SQL of the main job, and checks the last line that it prints.
func doesMainJob(t *testing.T, dir string, program ...string) {
	t.Helper()
	setup, err := os.ReadFile("testdata/ratings.sql")
	check(t, err)
	lines := strings.Split(run(t, dir, append(program, string(setup), train, ask)...), "\n")
	if got := lines[len(lines)-1]; got != want {
		t.Errorf("%s recommends %q, want %q", program[0], got, want)
	}
}

var buildProduct = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("make", "-C", "..", "build", "extension").CombinedOutput()
})

func pack(t *testing.T, gather func(*builder) string) string {
	t.Helper()
	if output, err := buildProduct(); err != nil {
		t.Fatalf("make: %v\n%s", err, output)
	}
	path, err := writePackage(gather, "..", "../dist", t.TempDir())
	check(t, err)
	return path
}

func pythonWithExtensions(t *testing.T) string {
	t.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import sqlite3; sqlite3.Connection.load_extension").Run() == nil {
			return python
		}
	}
	shareddata.Unavailable(t, "no python3 here can load SQLite extensions")
	return ""
}

// betterSQLite compiles the driver once for each version of Node. It is not optimised, to save minutes.
func betterSQLite(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	check(t, err)
	prefix := filepath.Join(cache, "fmsql", "node-"+run(t, ".", "node", "--version"))
	driver := filepath.Join(prefix, "node_modules", "better-sqlite3")
	if _, err := os.Stat(filepath.Join(driver, "build", "Release", "better_sqlite3.node")); err != nil {
		run(t, ".", "npm", "install", "--prefix", prefix, "--ignore-scripts", "better-sqlite3@12")
		run(t, driver, "env", "CFLAGS=-O0", "CXXFLAGS=-O0", "npm", "run", "build-release")
	}
	return driver
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.200s: %v\n%s%s", strings.Join(args, " "), err, output, stderr.String())
	}
	return strings.TrimSpace(string(output))
}

func holds(t *testing.T, path string, fragments ...string) {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	for _, fragment := range fragments {
		if !strings.Contains(string(content), fragment) {
			t.Errorf("%s lacks %q", path, fragment)
		}
	}
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		shareddata.Unavailable(t, err.Error())
	}
}

func copyFile(t *testing.T, path, dir string) {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, filepath.Base(path)), content, 0o644))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
