package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

func init() {
	register(suite{
		name: "tree", title: "The fuzzy decision tree", order: 52,
		credit:  "Pima diabetes, iris, wine and Wisconsin breast cancer (Wolberg) are from UCI.",
		measure: measureTrees,
	})
}

type treeResult struct{ Accuracy, Seconds, rules float64 }

func measureTrees(b *bench) {
	partitions := sized(b, 6, 1)
	b.paragraph(fmt.Sprintf("The mean of five folds over %d partitions of the rows: every 5th in file order, then "+
		"seeded shuffles. All sides get the same folds. scikit-learn's tuned tree searches 18 settings of depth and "+
		"leaf size by five inner folds. fmsql has its defaults, which also tune; its time includes reading the table "+
		"and storing the model.", partitions))
	for _, set := range []struct {
		name    string
		files   []string
		skipped int // columns at the start
		goal    float64
	}{
		{"diabetes", []string{"diabetes_train.txt", "diabetes_test.txt"}, 0, 0.765},
		{"iris", []string{"iris.csv"}, 0, 0.943},
		{"wine", []string{"wine.csv"}, 0, 0.921},
		{"bc", []string{"breast-cancer-wisconsin.data"}, 1, 0.947},
	} {
		path, inputs := writeFolds(b, set.name, set.files, set.skipped, partitions)
		database := b.temp(set.name + ".db")
		b.fmsql("load", "table", database, path, "--name", "cases")
		db := connect(database)
		db.exec("PRAGMA synchronous = OFF")
		ours := crossValidateTree(db, inputs, partitions, "")
		paper := crossValidateTree(db, inputs, partitions, `,"preset":"paper"`)
		check(db.Close())
		var theirs struct{ Default, Tuned treeResult }
		plain, tuned := peerIf(importable("sklearn"), "scikit-learn"), peerIf(importable("sklearn"), "tuned")
		if plain.runs() {
			run := b.python(1, "decision_tree.py", path, strconv.Itoa(partitions))
			theirs = decode[struct{ Default, Tuned treeResult }](run)
		}
		peers := []peer{plain.with(theirs.Default.Accuracy), tuned.with(theirs.Tuned.Accuracy)}
		b.report(figure{work: set.name + ": accuracy", unit: score, ours: ours.Accuracy,
			peers: peers, target: reach(set.goal)})
		b.report(figure{work: set.name + ": accuracy of the paper's ID3", unit: score, ours: paper.Accuracy,
			peers: peers})
		b.report(figure{work: set.name + ": most rules", unit: count, ours: ours.rules, target: reach(20)})
		b.report(figure{work: set.name + ": training", unit: seconds, ours: ours.Seconds,
			peers: []peer{plain.with(theirs.Default.Seconds), tuned.with(theirs.Tuned.Seconds)}})
	}
}

// writeFolds writes a CSV with a fold number for each partition, the inputs, and y. It returns the inputs' names.
func writeFolds(b *bench, name string, files []string, skipped, partitions int) (path, inputs string) {
	var lines, columns []string
	for _, file := range files {
		text := string(must(os.ReadFile(b.data("tabular/" + file))))
		lines = append(lines, strings.Fields(strings.ReplaceAll(text, "?", ""))...)
	}
	for i := range strings.Count(lines[0], ",") - skipped {
		columns = append(columns, fmt.Sprint("x", i+1))
	}
	for i, line := range lines {
		lines[i] = strings.Join(strings.Split(line, ",")[skipped:], ",")
	}
	inputs = strings.Join(columns, ",")
	header, random := inputs+",y", rand.New(rand.NewPCG(1, 1))
	for partition := range partitions {
		header = fmt.Sprintf("fold%d,%s", partition, header)
		for i, place := range random.Perm(len(lines)) {
			if partition == 0 {
				place = i
			}
			lines[i] = fmt.Sprintf("%d,%s", place%5, lines[i])
		}
	}
	path = b.temp(name + ".csv")
	check(os.WriteFile(path, []byte(header+"\n"+strings.Join(lines, "\n")+"\n"), 0o644))
	return path, inputs
}

func crossValidateTree(db connection, inputs string, partitions int, options string) (result treeResult) {
	runs := 5 * partitions
	for run := range runs {
		fold := fmt.Sprintf("SELECT %s, y FROM cases WHERE fold%d %%s %d", inputs, run/5, run%5)
		result.Seconds += db.time(1, fmt.Sprintf(`SELECT fuzzy_train('tree', %s, 'y', '{"task":"classification"%s}')`,
			quote(fmt.Sprintf(fold, "!=")), options)) / float64(runs)
		right := db.number("SELECT avg(ml_predict('tree', " + inputs + ") = y) FROM (" + fmt.Sprintf(fold, "=") + ")")
		result.Accuracy += right / float64(runs)
		result.rules = max(result.rules, db.number("SELECT count(*) FROM fuzzy_rules('tree')"))
	}
	return result
}
