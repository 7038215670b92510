package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	condaPeers  = []string{"scikit-learn", "scipy", "scikit-surprise", "r-recosystem"}
	debianPeers = []string{"sqlite3", "fuzzylite", "libfuzzylite-dev"}
)

func peerProgram(name string) string {
	return filepath.Join(cacheDir(), "peers", "bin", name)
}

// installPeers gets what the registries serve. A peer that it cannot get is reported as absent.
func (b *bench) installPeers() {
	switch {
	case onPath(peerProgram("python")):
	case onPath("micromamba"):
		log.Print("installing ", strings.Join(condaPeers, ", "))
		create := []string{"micromamba", "create", "-y", "-p", filepath.Join(cacheDir(), "peers"), "-c", "conda-forge"}
		b.run(program{args: append(append(create, "python=3.11"), condaPeers...)})
	default:
		log.Print("without micromamba, these peers are absent: ", strings.Join(condaPeers, ", "))
	}
	switch {
	case onPath("sqlite3") && onPath("fuzzylite"):
	case onPath("apt-get") && os.Geteuid() == 0:
		log.Print("installing ", strings.Join(debianPeers, ", "))
		b.run(program{args: []string{"apt-get", "update"}})
		b.run(program{args: append([]string{"apt-get", "install", "-y"}, debianPeers...)})
	default:
		log.Print("for the remaining peers, run: sudo apt-get install ", strings.Join(debianPeers, " "))
	}
}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// importable tells whether the peers' Python has a module.
func importable(module string) bool {
	const find = "import importlib.util, sys; sys.exit(importlib.util.find_spec(sys.argv[1]) is None)"
	return exec.Command(peerProgram("python"), "-c", find, module).Run() == nil
}

// python runs a script from bench/peers, which prints its result as one line of JSON for decode.
func (b *bench) python(threads int, script string, args ...string) outcome {
	return b.run(program{
		args:    append([]string{peerProgram("python"), "-B", b.peerFile(script)}, args...),
		threads: threads,
	})
}

func (b *bench) peerFile(name string) string {
	return filepath.Join(b.root, "bench", "peers", name)
}

// peerVersions names the peers that were installed from conda-forge.
func peerVersions() []string {
	var versions []string
	for _, name := range append([]string{"numpy"}, condaPeers...) {
		for _, record := range must(filepath.Glob(filepath.Join(cacheDir(), "peers", "conda-meta", name+"-[0-9]*"))) {
			version, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(record), name+"-"), "-")
			versions = append(versions, name+" "+version)
		}
	}
	return versions
}
