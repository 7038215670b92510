// Command packaging wraps what make has built for this platform as a pip wheel, an npm package or an archive of
// the command, and prints the path of the result. Run it from the root of the checkout:
//
//	go run ./packaging [-dist DIR] [-out DIR] wheel|npm|archive
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
)

const (
	version = "0.2.0"
	summary = "Recommendation, fuzzy rules and classification as SQL functions for SQLite"
)

// A source is where the parts of a package lie.
type source struct {
	root string // the checkout
	dist string // the built command and library
}

// A builder returns a package's file name and content.
type builder func(source) (name string, content []byte, err error)

var builders = map[string]builder{"wheel": buildWheel, "npm": buildNPM, "archive": buildArchive}

func main() {
	log.SetFlags(0)
	dist := flag.String("dist", "dist", "the folder that holds the built command and library")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	if flag.NArg() != 1 || builders[flag.Arg(0)] == nil {
		log.Fatal("usage: go run ./packaging [-dist DIR] [-out DIR] wheel|npm|archive")
	}
	path, err := writePackage(builders[flag.Arg(0)], source{root: ".", dist: *dist}, *out)
	if err != nil {
		log.Fatalf("package %s: %v", flag.Arg(0), err)
	}
	fmt.Println(path)
}

func writePackage(build builder, from source, dir string) (string, error) {
	name, content, err := build(from)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	return path, os.WriteFile(path, content, 0o644)
}

func (s source) file(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }
func (s source) library() string         { return filepath.Join(s.dist, libraryName()) }

func libraryName() string {
	switch runtime.GOOS {
	case "darwin":
		return "fmsql.dylib"
	case "windows":
		return "fmsql.dll"
	}
	return "fmsql.so"
}

func buildArchive(from source) (string, []byte, error) {
	folder := fmt.Sprintf("fmsql-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH)
	var a archive
	a.copy(folder+"/fmsql", filepath.Join(from.dist, "fmsql"))
	a.copy(folder+"/"+libraryName(), from.library())
	a.copy(folder+"/LICENSE", from.file("LICENSE"))
	content, err := a.tarball()
	return folder + ".tar.gz", content, err
}
