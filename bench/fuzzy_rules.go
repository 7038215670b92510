package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const fuzzyliteExamples = "/usr/share/doc/fuzzylite/examples"

func init() {
	register(suite{
		name: "rules", title: "Written rules", order: 50,
		credit:  "The rule bases are fuzzylite's examples (Juan Rada-Vilela).",
		prepare: func(b *bench) { fuzzyliteRate(b) },
		measure: measureRules,
	})
}

// fuzzyliteRate is the peer's program, or "" if it cannot be built.
func fuzzyliteRate(b *bench) string {
	if _, err := os.Stat("/usr/include/fl/Headers.h"); err != nil || !onPath("g++") {
		return ""
	}
	return b.input("fuzzylite-rate", func(path string) {
		b.run(program{args: []string{"g++", "-O2", "-w", "-o", path, b.peerFile("fuzzylite_rate.cpp"), "-lfuzzylite"}})
	})
}

func measureRules(b *bench) {
	paths := must(filepath.Glob(fuzzyliteExamples + "/*/*.fcl"))
	paths = append(paths, must(filepath.Glob(fuzzyliteExamples+"/*/*/*.fcl"))...)
	if len(paths) == 0 {
		b.paragraph("Not measured: the examples of Debian's `fuzzylite` package are absent.")
		return
	}
	b.paragraph("Evaluations a second on one thread, of the same FCL on each example's own rows. fmsql's figure is a " +
		"whole query over a table: `ml_predict` or, for several outputs, `fuzzy_infer` with its JSON. fuzzylite's is " +
		"its C++ library called in a loop from memory, with the 100 samples that it gives FCL. A Takagi–Sugeno " +
		"rule base needs so little work that reading the row, calling the function and spelling the numbers in " +
		"JSON take most of fmsql's time.")
	db := connect(":memory:")
	defer db.Close()
	judged := []string{"mamdani/SimpleDimmer", "mamdani/Laundry", "mamdani/octave/investment_portfolio"}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".fcl")
		f := figure{work: strings.TrimPrefix(stem, fuzzyliteExamples+"/"), unit: perSecond, ours: ruleRate(b, db, stem)}
		f.peers = []peer{peerIf(fuzzyliteRate(b) != "", "fuzzylite").measured(func() float64 {
			return decode[float64](b.run(program{args: []string{fuzzyliteRate(b), path, stem + ".fld"}}))
		})}
		if slices.Contains(judged, f.work) {
			f.target = timesBetter(3)
		}
		b.report(f)
	}
}

func ruleRate(b *bench, db connection, stem string) float64 {
	text := string(must(os.ReadFile(stem + ".fcl")))
	inputs := int(db.number("SELECT json_array_length(fuzzy_define('rules', " + quote(text) + "), '$.inputs')"))
	var rows []string
	for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile(stem+".fld")))), "\n")[1:] {
		rows = append(rows, "("+strings.Join(strings.Fields(line)[:inputs], ",")+")")
	}
	db.exec("DROP TABLE IF EXISTS inputs; CREATE TABLE inputs AS VALUES " + strings.Join(rows, ","))
	for range sized(b, 4, 0) {
		db.exec("INSERT INTO inputs SELECT * FROM inputs")
	}
	function, arguments := "ml_predict", "'rules'"
	if strings.Count(text, "END_DEFUZZIFY") > 1 {
		function = "fuzzy_infer"
	}
	for i := range inputs {
		arguments += fmt.Sprint(", column", i+1)
	}
	took := db.time(5, "SELECT count("+function+"("+arguments+")) FROM inputs")
	return db.number("SELECT count(*) FROM inputs") / took
}
