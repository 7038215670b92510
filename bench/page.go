package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sys/cpu"
)

//go:embed introduction.md
var introduction string

const (
	sectionMark     = "\n<!-- suite "
	versionsHeading = "\nPeers from conda-forge: "
)

// writePage replaces one suite's section and keeps the others.
func (b *bench) writePage(measured suite) {
	path := filepath.Join(b.root, "docs", "benchmarks.md")
	old, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		check(err)
	}
	command := "go run -C bench . "
	if b.slowPeers {
		command += "-slow "
	}
	sections := readSections(string(old))
	sections[measured.name] = fmt.Sprintf("## %s\n\n`%s%s`, on %s.\n%s",
		measured.title, command, measured.name, hardware(), b.out.text.String())
	if measured.credit != "" {
		sections[measured.name] += "\nData: " + measured.credit + "\n"
	}
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(renderPage(suites, sections, peerVersions(string(old)))), 0o644))
}

func readSections(page string) map[string]string {
	sections := map[string]string{}
	for _, part := range strings.Split(page, sectionMark)[1:] {
		name, text, _ := strings.Cut(part, " -->\n")
		sections[name] = text
	}
	return sections
}

func renderPage(suites []suite, sections map[string]string, versions []string) string {
	var contents, body strings.Builder
	contents.WriteString("\n| Suite | Targets met | Missed | Not judged, for want of a peer |\n|---|---|---|---|\n")
	for _, s := range suites {
		text, measured := sections[s.name]
		if !measured || s.offPage {
			continue
		}
		tally := func(verdict string) int {
			return strings.Count(text, "| "+verdict+" |") + strings.Count(text, "| "+verdict+"; ")
		}
		fmt.Fprintf(&contents, "| [%s](#%s) | %d | %d | %d |\n",
			s.title, anchor(s.title), tally(met), tally(missed), tally(notJudged))
		body.WriteString(sectionMark + s.name + " -->\n" + text)
	}
	page := introduction
	if len(versions) > 0 {
		page += versionsHeading + strings.Join(versions, ", ") + ".\n"
	}
	return page + contents.String() + body.String()
}

func anchor(title string) string {
	words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title), "")
	return strings.ReplaceAll(words, " ", "-")
}

func hardware() string {
	processor := runtime.GOARCH
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil {
		if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
			processor = string(match[1])
		}
	}
	switch {
	case cpu.X86.HasAVX512F:
		processor += " with AVX-512"
	case cpu.X86.HasAVX2:
		processor += " with AVX2"
	}
	return fmt.Sprintf("%d cores of %s, %s, %s", runtime.GOMAXPROCS(0), processor, runtime.GOOS, runtime.Version())
}
