package main

import "fmt"

func init() {
	register(suite{
		name: "lssvm", title: "LS-SVM", order: 60,
		credit: "Pima diabetes, Spambase, Adult (as LIBSVM's a9a) and Wisconsin breast cancer, from the UCI " +
			"repository; synth, by Ripley; reviewers labelled as spammers, from the Amazon set of SDLib.",
		prepare: func(b *bench) {
			for _, c := range kernelContests() {
				c.database(b)
			}
			breastCancer(b)
			generatedTable(b)
		},
		measure: func(b *bench) {
			for _, c := range kernelContests() {
				c.measure(b)
			}
			measureExactSolve(b)
			measureMillionRows(b)
			repeatPruningExperiment(b)
		},
	})
}

// A kernelContest is a database with the tables train and test, whose target is label.
type kernelContest struct {
	title, method string
	database      func(*bench) string
	peers         []kernelPeer
	auc, time     target
}

// A kernelPeer is a method of peers/kernels.py.
type kernelPeer struct {
	name, method string
	slow         bool
}

func kernelContests() []kernelContest {
	svc, lssvm := kernelPeer{"tuned SVC", "tuned_svc", false}, kernelPeer{"tuned numpy LS-SVM", "tuned_lssvm", false}
	linear := []kernelPeer{{"tuned linear SVC", "linear_svc", false}}
	return []kernelContest{
		{
			title: "Diabetes", method: "500 rows to train on and 268 to test. fmsql's time is always its whole " +
				"process, with reading the rows and storing the model; a peer's is its fit alone, from memory.",
			database: func(b *bench) string { return pimaDiabetes(b).database },
			peers:    []kernelPeer{svc, lssvm}, auc: reach(0.88),
		},
		{
			title: "Synth", method: "250 rows to train on and 1,000 to test.",
			database: ripleySynth, peers: []kernelPeer{svc, lssvm}, auc: reach(0.965),
		},
		{
			title: "Spambase", method: "4,601 mails with 57 inputs; every 5th is held out.",
			database: spambase, peers: []kernelPeer{svc, lssvm}, auc: reach(0.98), time: timesBetter(2),
		},
		{
			title: "Adult", method: "`a9a`: 32,561 rows to train on and 16,281 to test. Neither peer is tuned.",
			database: adult, auc: reach(0.902), time: timesBetter(2),
			peers: []kernelPeer{{"2,000 landmarks and ridge", "landmarks", false}, {"SVC", "svc", true}},
		},
		{
			title: "Spammers", method: "Each reviewer is the set of products that they reviewed. Those whose id 5 " +
				"divides are held out. The labels are real, but these are reviews, not tags.",
			database: func(b *bench) string { return reviewers(b, "products", "") }, peers: linear, auc: reach(0.984),
		},
		{
			title: "Spammers, with activity", method: "The same, with each reviewer's count and mean rating.",
			database: func(b *bench) string {
				return reviewers(b, "activity", ", count(*) AS reviews, avg(rating) AS mean_rating")
			},
			peers: linear, auc: reach(0.989),
		},
	}
}

func trainLSSVM(source, options string) string {
	return fmt.Sprintf("SELECT lssvm_train('m', %s, 'label', %s)", quote(source), quote(options))
}

// kernelResult is what peers/kernels.py prints.
type kernelResult struct {
	Scores                     []float64
	FitSeconds, ScoringSeconds float64
}

func (c kernelContest) measure(b *bench) {
	b.heading(c.title)
	b.paragraph(c.method)
	database := b.tempCopy(c.database(b))
	db := connect(database)
	defer db.Close()
	if b.quick {
		db.exec("DELETE FROM train WHERE ml_random(1, rowid) * (SELECT count(*) FROM train) > 200")
	}
	training := b.fmsql(database, trainLSSVM("train", "{}"))
	var scores []float64
	scoring := fastest(2, func() float64 {
		return stopwatch(func() { scores = selectAll[float64](db, "SELECT score FROM ml_predict_rows('m', 'test')") })
	})
	positive := selectAll[bool](db, "SELECT label > 0 FROM test")
	figures := []figure{
		{work: "AUC", unit: score, ours: areaUnderROC(scores, positive), target: c.auc},
		{work: "Training", unit: seconds, ours: training.seconds, target: c.time},
		{work: "Scoring the test rows", unit: seconds, ours: scoring},
	}
	for _, method := range c.peers {
		p, values := peerIf(importable("sklearn"), method.name), make([]float64, len(figures))
		if method.slow && !b.slowPeers {
			p = tooSlow(method.name)
		}
		if p.runs() {
			r := decode[kernelResult](b.python(b.threads, "kernels.py", method.method, database))
			values = []float64{areaUnderROC(r.Scores, positive), r.FitSeconds, r.ScoringSeconds}
		}
		for i := range figures {
			figures[i].peers = append(figures[i].peers, p.with(values[i]))
		}
	}
	for _, f := range figures {
		b.report(f)
	}
}
