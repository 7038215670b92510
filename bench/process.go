package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A program is a process to measure.
type program struct {
	args    []string
	stdin   string
	threads int // for Go, OpenMP and BLAS alike; 0 is all cores
}

// An outcome is what a process printed and what it cost.
type outcome struct {
	stdout  string
	seconds float64 // wall time, from start to exit
	peak    float64 // bytes of resident memory
}

// workers are jobs for which this command starts itself again, by name.
var workers = map[string]func(args []string){"--launch": launch}

// worker describes a process that runs one of the workers.
func worker(name string, args ...string) program {
	return program{args: append([]string{must(os.Executable()), name}, args...)}
}

// run measures a process, which must succeed.
func (b *bench) run(p program) outcome {
	launcher := worker("--launch", p.args...).args
	cmd := exec.Command(launcher[0], launcher[1:]...)
	cmd.Env = environment(cmp.Or(p.threads, b.threads))
	cmd.Stdin = strings.NewReader(p.stdin)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		failf("run %.300s: %w\n%s", strings.Join(p.args, " "), err, stderr.String())
	}
	cost := decode[launchCost](outcome{stdout: stderr.String()})
	return outcome{stdout: stdout.String(), seconds: cost.Seconds, peak: cost.Peak}
}

// fmsql measures the built command on all cores.
func (b *bench) fmsql(args ...string) outcome {
	return b.run(program{args: append([]string{b.command}, args...)})
}

func environment(threads int) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "OPENBLAS_") // a pinned core type slows numpy down
	})
	for _, name := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"} {
		env = append(env, name+"="+strconv.Itoa(threads))
	}
	return env
}

type launchCost struct{ Seconds, Peak float64 }

// launch stands between the benchmark and what it measures, because Linux starts a child's peak memory at its
// parent's, and this parent is still small. It reports on the last line of standard error.
func launch(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	check(cmd.Run())
	cost := launchCost{Seconds: time.Since(start).Seconds()}
	cost.Peak = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		cost.Peak *= 1024
	}
	must(os.Stderr.WriteString("\n"))
	check(json.NewEncoder(os.Stderr).Encode(cost))
}

// decode reads the last line that a process printed as JSON: a number, or an object into a struct.
func decode[T any](o outcome) T {
	text := strings.TrimSpace(o.stdout)
	line := text[strings.LastIndexByte(text, '\n')+1:]
	var result T
	if err := json.Unmarshal([]byte(line), &result); err != nil {
		failf("read result %.200q: %w", line, err)
	}
	return result
}

// stopwatch times work in this process, in seconds.
func stopwatch(work func()) float64 {
	runtime.GC()
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// fastest is the least of several times: noise only ever adds.
func fastest(runs int, seconds func() float64) float64 {
	best := seconds()
	for range runs - 1 {
		best = min(best, seconds())
	}
	return best
}

// inTurns is the least time of each of two pieces of work, which take turns for about so many seconds. The speed of
// a shared machine drifts, and both sides should meet the same spells.
func inTurns(budget float64, ours, theirs func() float64) (oursBest, theirsBest float64) {
	const mostTurns = 200
	start := time.Now()
	oursBest, theirsBest = ours(), theirs()
	for turn := 1; turn < mostTurns && time.Since(start).Seconds() < budget; turn++ {
		oursBest, theirsBest = min(oursBest, ours()), min(theirsBest, theirs())
	}
	return oursBest, theirsBest
}
