package train

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/options"
	"github.com/fmsql/fmsql/value"
)

const (
	defaultSeed = 1
	maxThreads  = 1024
	maxKeep     = 1000
	// MaxTrials bounds the combinations that lists of settings may make.
	MaxTrials = 500
)

// parsed are the options of one training, checked against its family.
type parsed struct {
	models.Options

	json                         string
	task                         models.Task
	user, item, weight, group    string
	time, event                  string
	goals                        []value.Value
	context                      []string
	categorical, numeric, ignore []string
	tfidf                        []string
	positive                     value.Value
	keepOutliers                 bool
	notes                        []string
	seed, memory                 int64
	threads                      int
	grid                         []candidates
}

// candidates are the values to try for one setting.
type candidates struct {
	name   string
	values []value.Value
}

func parseOptions(family *models.Family, text string) (*parsed, error) {
	o := &parsed{Options: models.Options{Family: family, JSON: strings.Clone(text)}, seed: defaultSeed, threads: runtime.GOMAXPROCS(0)}
	taskNames := models.Setting{}
	for _, task := range models.Tasks {
		taskNames.Choices = append(taskNames.Choices, string(task))
	}
	readers := options.Readers{
		"task":        options.Checked(taskNames, func(v value.Value) { o.task = models.Task(v.Text()) }),
		"user":        options.Text(&o.user),
		"item":        options.Text(&o.item),
		"users":       options.Text(&o.Users),
		"items":       options.Text(&o.Items),
		"weight":      options.Text(&o.weight),
		"time":        options.Text(&o.time),
		"event":       options.Text(&o.event),
		"goal":        options.Cells(&o.goals),
		"group":       options.Text(&o.group),
		"context":     options.Names(&o.context),
		"categorical": options.Names(&o.categorical),
		"numeric":     options.Names(&o.numeric),
		"ignore":      options.Names(&o.ignore),
		"tfidf":       options.Names(&o.tfidf),
		"positive":    options.Cell(&o.positive),
		"outliers": options.Checked(models.Setting{Choices: []string{"cap", "keep"}},
			func(v value.Value) { o.keepOutliers = v.Text() == "keep" }),
		"seed": options.Checked(models.Setting{Min: math.MinInt64, Max: math.MaxInt64, Whole: true},
			func(v value.Value) { o.seed = v.Int() }),
		"memory": options.Checked(models.Setting{Min: 1, Max: 1e15, Whole: true}, func(v value.Value) { o.memory = v.Int() }),
		// The store reads it from the model's options.
		"keep": options.Checked(models.Setting{Min: 0, Max: maxKeep, Whole: true}, func(value.Value) {}),
		"threads": options.Checked(models.Setting{Min: 1, Max: maxThreads, Whole: true},
			func(v value.Value) { o.threads = int(v.Int()) }),
	}
	for _, setting := range family.Settings {
		readers[setting.Name] = o.readCandidates(setting)
	}
	for _, name := range family.Results {
		if gjson.Get(text, name).Exists() {
			readers[name] = func(string, gjson.Result) error { return nil }
			o.notes = append(o.notes, fmt.Sprintf("%q is a result of training, so as an option it has no effect", name))
		}
	}
	if err := readers.Read(o.JSON); err != nil {
		return nil, err
	}
	o.json = options.Without(text, "threads", "memory") // the stored model does not depend on them
	return o, nil
}

func (o *parsed) readCandidates(setting models.Setting) func(string, gjson.Result) error {
	return func(name string, given gjson.Result) error {
		if slices.Contains(setting.Defaults, given.Str) {
			return nil
		}
		list := candidates{name: name}
		add := options.Checked(setting, func(v value.Value) { list.values = append(list.values, v) })
		for _, element := range jsonvalue.Nested(given).Array() {
			if err := add(name, element); err != nil {
				return err
			}
		}
		if len(list.values) == 0 {
			return fmt.Errorf("option %q is an empty list", name)
		}
		o.grid = append(o.grid, list)
		trials := 1
		for _, other := range o.grid {
			trials *= len(other.values)
		}
		if trials > MaxTrials {
			return fmt.Errorf("the lists of settings make %d trials or more, and the limit is %d", trials, MaxTrials)
		}
		return nil
	}
}

// combinations lists every way to take one value of each setting.
func (o *parsed) combinations() [][]models.Choice {
	combinations := [][]models.Choice{nil}
	for _, list := range o.grid {
		var longer [][]models.Choice
		for _, start := range combinations {
			for _, v := range list.values {
				longer = append(longer, append(start[:len(start):len(start)], models.Choice{Name: list.name, Value: v}))
			}
		}
		combinations = longer
	}
	return combinations
}
