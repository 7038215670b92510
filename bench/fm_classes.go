package main

func init() {
	register(suite{
		name: "classes", title: "Classes with a factorization machine", order: 30,
		credit:  "Frappe (Baltrunas and others 2015); Pima diabetes, from the UCI repository.",
		prepare: func(b *bench) { frappe(b); pimaDiabetes(b) },
		measure: measureClasses,
	})
}

func frappe(b *bench) split {
	return tableSplit(b, "frappe", "frappe/frappe.validation.libfm", "frappe/frappe.test.libfm", "label,features")
}

const diabetesInputs = "pregnancies,glucose,pressure,skin,insulin,bmi,pedigree,age"

func pimaDiabetes(b *bench) split {
	return tableSplit(b, "pima", "tabular/diabetes_train.txt", "tabular/diabetes_test.txt", diabetesInputs+",label")
}

func tableSplit(b *bench, name, train, test, columns string) split {
	s := split{trainFile: b.data(train), testFile: b.data(test)}
	s.database = b.input(name+"-split.db", func(path string) { s.load(b, path, columns) })
	return s
}

// A classifier is a trained FM's answers for the test rows.
type classifier struct {
	probabilities []float64
	positive      []bool
	seconds       float64
}

func (b *bench) classify(s split, inputs, options string) classifier {
	database := b.tempCopy(s.database)
	cost := b.fmsql(database, trainFM("train", "label", options))
	db := connect(database)
	defer db.Close()
	return classifier{
		probabilities: selectAll[float64](db, "SELECT ml_score('m', "+inputs+") FROM test"),
		positive:      selectAll[bool](db, "SELECT label > 0 FROM test"),
		seconds:       cost.seconds,
	}
}

func measureClasses(b *bench) {
	b.heading("Frappe")
	b.paragraph("App use in context, in libFM's format: trained on the `validation` part, tested on `test`. " +
		"libFM samples 200 sweeps of 64 factors.")
	s := frappe(b)
	ours := b.classify(s, "features", sized(b, "{}", `{"iterations":5}`))
	libFMAUC := peerIf(onPath("libFM"), "libFM")
	if libFMAUC.runs() && !b.slowPeers {
		libFMAUC = tooSlow("libFM")
	}
	libFMTime := libFMAUC
	if libFMAUC.runs() {
		train, test := b.withLineFeeds(s.trainFile), b.withLineFeeds(s.testFile)
		probabilities, cost := b.libFM("c", train, test, 64, sized(b, 200, 5))
		libFMAUC.value, libFMTime.value = areaUnderROC(probabilities, ours.positive), cost.seconds
	}
	b.report(figure{
		work: "AUC", unit: score, ours: areaUnderROC(ours.probabilities, ours.positive),
		peers: []peer{libFMAUC}, target: reach(0.951),
	})
	b.report(figure{work: "Training", unit: seconds, ours: ours.seconds, peers: []peer{libFMTime}, target: reach(8)})

	const textbook = `{"solver":"sgd", "learning_rate":0.01, "factors":20, "iterations":200, "init_stddev":0.2, ` +
		`"regularization":0}`
	b.heading("Diabetes")
	b.paragraph("500 rows to train on and 268 to test. The textbook experiment is `" + textbook + "`.")
	s = pimaDiabetes(b)
	ours = b.classify(s, diabetesInputs, "{}")
	sgd := b.classify(s, diabetesInputs, textbook)
	logistic := peerIf(importable("sklearn"), "logistic regression")
	var theirs []float64
	if logistic.runs() {
		theirs = decode[[]float64](b.python(b.threads, "logistic.py", s.trainFile, s.testFile))
	}
	compare := func(metric string, judge func([]float64, []bool) float64, goal target) {
		b.report(figure{
			work: metric + ", defaults", unit: score, ours: judge(ours.probabilities, ours.positive), target: goal,
			peers: []peer{logistic.measured(func() float64 { return judge(theirs, ours.positive) })},
		})
		b.report(figure{
			work: metric + ", the textbook experiment", unit: score, ours: judge(sgd.probabilities, sgd.positive),
		})
	}
	compare("AUC", areaUnderROC, reach(0.87))
	compare("Accuracy", shareCorrect, target{})
}
