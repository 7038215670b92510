package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A condaEnvironment holds peers from conda-forge. Large ones stand apart, so that a suite installs only what it runs.
type condaEnvironment struct {
	folder   string
	packages []string
}

var (
	commonPeers   = condaEnvironment{"peers", []string{"python=3.11", "numpy", "scikit-learn", "scipy", "scikit-surprise", "r-recosystem"}}
	boostingPeers = condaEnvironment{"tables", []string{"catboost", "lightgbm", "pandas", "scikit-learn"}}
	workbookPeer  = condaEnvironment{"workbook", []string{"python-calamine"}}
	torchPeer     = condaEnvironment{"torch", []string{"pytorch-cpu", "numpy"}}
)

func (e condaEnvironment) program(name string) string {
	return filepath.Join(cacheDir(), e.folder, "bin", name)
}

func (e condaEnvironment) installed() bool { return onPath(e.program("python")) }

// install gets an environment's peers. Those that it cannot get are reported as absent.
func (b *bench) install(e condaEnvironment) {
	switch names := strings.Join(e.packages, ", "); {
	case b.prepared || e.installed():
	case onPath("micromamba"):
		log.Print("installing ", names)
		create := []string{"micromamba", "create", "-y", "-p", filepath.Join(cacheDir(), e.folder), "--override-channels", "-c", "conda-forge"}
		b.run(program{args: append(create, e.packages...)})
	default:
		log.Print("without micromamba, these peers are absent: ", names)
	}
}

func (b *bench) installPeers() {
	b.install(commonPeers)
	packages := []string{"sqlite3", "fuzzylite", "libfuzzylite-dev"}
	if onPath("apt-get") && os.Geteuid() == 0 {
		b.run(program{args: append([]string{filepath.Join(b.root, ".ci", "debian")}, packages...)})
	} else {
		log.Print("these peers take part if they are installed: ", strings.Join(packages, ", "))
	}
}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// importable tells whether the common peers' Python has a module.
func importable(module string) bool {
	const find = "import importlib.util, sys; sys.exit(importlib.util.find_spec(sys.argv[1]) is None)"
	return exec.Command(commonPeers.program("python"), "-c", find, module).Run() == nil
}

// script describes a run of a file in bench/peers, which prints its result as one line of JSON for decode.
func (b *bench) script(e condaEnvironment, name string, args ...string) program {
	return program{args: append([]string{e.program("python"), "-B", b.peerFile(name)}, args...)}
}

// python runs a script among the common peers.
func (b *bench) python(threads int, name string, args ...string) outcome {
	p := b.script(commonPeers, name, args...)
	p.threads = threads
	return b.run(p)
}

func (b *bench) peerFile(name string) string {
	return filepath.Join(b.root, "bench", "peers", name)
}

// peerVersions names each package from conda-forge once. One that is not installed keeps the version on the old page,
// as the sections that were measured with it stay.
func peerVersions(oldPage string) (versions []string) {
	_, oldLine, _ := strings.Cut(oldPage, versionsHeading)
	oldLine, _, _ = strings.Cut(oldLine, ".\n")
	found := map[string]string{}
	for entry := range strings.SplitSeq(oldLine, ", ") {
		name, version, _ := strings.Cut(entry, " ")
		found[name] = version
	}
	named := map[string]bool{}
	for _, e := range []condaEnvironment{commonPeers, boostingPeers, workbookPeer, torchPeer} {
		for _, name := range e.packages {
			if records := must(filepath.Glob(filepath.Join(cacheDir(), e.folder, "conda-meta", name+"-[0-9]*"))); len(records) > 0 {
				found[name], _, _ = strings.Cut(strings.TrimPrefix(filepath.Base(records[0]), name+"-"), "-")
			}
			if found[name] != "" && !named[name] {
				versions, named[name] = append(versions, name+" "+found[name]), true
			}
		}
	}
	return versions
}
