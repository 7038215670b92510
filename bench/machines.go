package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
)

func init() {
	register(suite{
		name: "machines", title: "Busy machines and arm64", order: 48,
		prepare: func(b *bench) { usualTrainings(b) },
		measure: func(b *bench) {
			measureBusyMachine(b)
			measureNEONShare(b)
		},
	})
	workers["--spin"] = func([]string) {
		go func() { // Standard input ends with the benchmark, so this never outlives it.
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(0)
		}()
		for sum := 0; ; {
			sum++
		}
	}
}

// A training is a call of a function on a database, but for its options.
type training struct{ name, database, call string }

func (t training) query(options string) string {
	return fmt.Sprintf("SELECT %s, %s)", t.call, quote(options))
}

func usualTrainings(b *bench) []training {
	ratings := movieLens100K(b, "u1").database
	telco, diamonds := businessTable{name: "telco"}.database(b), businessTable{name: "diamonds"}.database(b)
	return []training{
		{"`fm_train` on 80,000 ratings", ratings, "fm_train('m', " + quote(trainRatings) + ", 'rating'"},
		{"`fm_train` on them as a log", ratings, "fm_train('m', 'SELECT user_id, movie_id, rated_at FROM train', NULL"},
		{"`lssvm_train` on telco", telco, "lssvm_train('m', 'train', 'Churn'"},
		{"`fuzzy_train` on diamonds", diamonds, "fuzzy_train('m', 'train', 'price'"},
		{"`ml_train` on diamonds", diamonds, "ml_train('m', 'train', 'price'"},
	}
}

func measureBusyMachine(b *bench) {
	b.paragraph("Training with the default threads and with one, while other processes keep every core busy. The two take " +
		"turns, and each time is the best of its whole processes.")
	for range b.threads {
		args := worker("--spin").args
		spinner := exec.Command(args[0], args[1:]...)
		input := must(spinner.StdinPipe())
		check(spinner.Start())
		defer func() { _, _ = input.Close(), spinner.Wait() }()
	}
	for _, t := range usualTrainings(b) {
		database := b.tempCopy(t.database)
		with := func(options string) func() float64 {
			return func() float64 { return b.fmsql(database, t.query(options)).seconds }
		}
		all, one := inTurns(sized(b, 8.0, 0), with("{}"), with(`{"threads":1}`))
		b.report(figure{work: t.name, unit: seconds, ours: all, peers: []peer{{name: "one thread", value: one}}, target: timesBetter(1)})
	}
}

// kernelLine is a line of pprof's -top with an x86 kernel: its own milliseconds, and its name.
var kernelLine = regexp.MustCompile(`(?m)^ *(\d+)ms .*/simd\.(\w+)AVX(?:2|512)\b`)

func measureNEONShare(b *bench) {
	var assembly strings.Builder
	for _, path := range must(filepath.Glob(filepath.Join(b.root, "models", "internal", "simd", "*_arm64.s"))) {
		assembly.Write(must(os.ReadFile(path)))
	}
	var all, covered float64
	var others []string
	for _, t := range usualTrainings(b) {
		for _, match := range kernelLine.FindAllStringSubmatch(b.profile(t), -1) {
			spent := must(strconv.ParseFloat(match[1], 64))
			if all += spent; strings.Contains(assembly.String(), "TEXT ·"+match[2]+"NEON(") {
				covered += spent
			} else if spent > 0 {
				others = append(others, "`"+match[2]+"`")
			}
		}
	}
	if all == 0 { // not on x86
		return
	}
	slices.Sort(others)
	b.paragraph("No time is measured on arm64. Each of those trainings is profiled on x86 for two seconds, and the figure " +
		"is of all their time in vector kernels. The rest is in " + strings.Join(slices.Compact(others), ", ") + ".")
	b.report(figure{work: "The share in kernels that have a NEON form", unit: score, ours: covered / all, target: reach(0.9)})
}

// profile repeats a training in this process until there are enough samples, and returns pprof's list of functions.
func (b *bench) profile(t training) string {
	db, file := connect(b.tempCopy(t.database)), must(os.Create(b.temp("cpu.prof")))
	defer db.Close()
	check(pprof.StartCPUProfile(file))
	for spent := 0.0; spent < sized(b, 2, 0.01); {
		spent += db.time(1, t.query("{}"))
	}
	pprof.StopCPUProfile()
	check(file.Close())
	return b.run(program{args: []string{"go", "tool", "pprof", "-top", "-unit=ms", "-nodefraction=0", file.Name()}}).stdout
}
