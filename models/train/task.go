package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/source"
)

// readTarget looks at the target's numbers, if that is what it holds.
func (p *plan) readTarget() error {
	o := p.options
	if p.target == nil {
		return nil
	}
	if distinctValues(p.target, p.rows, 2) < 2 {
		return fmt.Errorf("the target %q has only one value, %s, so there is nothing to learn; for bare "+
			"interactions, give fm_train NULL as the target", p.target.Name, p.target.At(p.rows[0]).Quoted())
	}
	if o.task == "" && (o.hint(p.target) == features.AsCategorical || p.stats[p.target].Codes > 0) {
		return nil
	}
	var reader source.TargetReader
	numbers, err := reader.ReadColumn(p.target, p.rows)
	if err != nil {
		return p.checkLabels(err)
	}
	p.distribution, p.thumbs = distributionOf(numbers), reader.Thumbs
	if reader.Unit != "" && o.task != models.Classification {
		p.note(fmt.Sprintf("the target %q is read as amounts in %s", p.target.Name, reader.Unit))
	}
	if !o.keepOutliers && o.task != models.Classification && !p.namesClasses() {
		return p.capOutliers(numbers)
	}
	return nil
}

// checkLabels makes sure that a target which is not all numbers is meant as classes.
func (p *plan) checkLabels(notNumbers error) error {
	const orLabels, manyRows = `or pass {"task":"classification"} to make every value a label`, 20
	rows, numbers := p.sampleRows(), 0
	for _, row := range rows {
		if _, _, ok := p.target.At(row).Amount(); ok {
			numbers++
		}
	}
	switch task := p.options.task; {
	case task == models.Recommendation:
		return fmt.Errorf("%w; map the ratings to numbers, as in iif(… = 'good', 1, 0)", notNumbers)
	case task != "":
	case 2*numbers > len(rows):
		if p.stats[p.target].Numbers > 0 {
			notNumbers = cmp.Or(p.stats[p.target].StrayText(), notNumbers)
		}
		return fmt.Errorf("%w; leave those rows out, %s", notNumbers, orLabels)
	case len(rows) >= manyRows && 2*distinctValues(p.target, rows, len(rows)) > len(rows):
		return fmt.Errorf("the target %q is text that mostly differs, such as %s; for a regression make it a number, %s",
			p.target.Name, p.target.At(rows[0]).Quoted(), orLabels)
	}
	return nil
}

// chooseTask takes the task that the user named, or infers it from the target and the keys.
func (p *plan) chooseTask() (err error) {
	o := p.options
	asked := o.task == "" && (p.user != nil || p.item != nil || o.Users != "" || o.Items != "" || len(o.context) > 0)
	wanted := o.Family.Recommends && (p.target == nil || o.task.Recommends() || (asked && p.distribution != nil))
	if p.keys, err = p.findUserItem(wanted); err != nil {
		return err
	}
	if p.keys != nil && !wanted && !p.areKeys(p.keys) {
		p.keys = nil
	}
	switch p.task = o.task; {
	case o.task != "":
	case p.target == nil:
		p.task = models.Ranking
	case p.keys != nil && o.Family.Recommends && p.distribution != nil && o.positive.IsMissing():
		if p.task, err = p.taskOfPairs(wanted); err != nil {
			return err
		}
	}
	if p.task == "" {
		p.task = p.taskOfTable()
	}
	if p.task.Recommends() && p.keys != nil {
		p.user, p.item = p.keys.user, p.keys.item
		if !p.keys.named {
			p.note(fmt.Sprintf(`%q is taken as the user and %q as the item, from their order; the options "user", `+
				`"item" and "task" say otherwise`, p.user.Name, p.item.Name))
		}
	}
	return p.checkTask()
}

// areKeys reports whether two columns are a user and an item, where they could also be inputs of a table.
func (p *plan) areKeys(u *userItem) bool {
	switch {
	case u.named:
		return !u.further || (p.repeats(u.user) && p.repeats(u.item))
	case p.target == nil || !p.areManyValued(u):
		return false
	case u.further:
		isID := func(c *features.Column) bool {
			return isNamedID(c) || nameRank(c, userWords)+nameRank(c, itemWords) > 0
		}
		return isID(u.user) && isID(u.item) && nameHas(p.target, ratingWords)
	}
	return !slices.ContainsFunc([]*features.Column{u.user, u.item}, func(c *features.Column) bool {
		return p.isBareNumber(c) && (p.followsOrder(c) || (!nameless.MatchString(c.Name) && !p.isRating()))
	})
}

// isRating reports whether the target's name or its values speak for ratings. Two values could be any outcome.
func (p *plan) isRating() bool {
	const halfStars = 21
	if p.distribution == nil {
		return false
	}
	steps := p.distribution.distinct()
	return nameHas(p.target, ratingWords) || (p.distribution.isScale() && steps > 2 && steps <= halfStars)
}

// isQuantity reports whether the target's name says that it counts something.
func (p *plan) isQuantity() bool {
	return !p.thumbs && nameHas(p.target, quantityWords) && !nameHas(p.target, ratingWords) &&
		p.distribution.distinct() > 2
}

// taskOfPairs is the task of a numeric target beside a user and an item, or "" for that of a table.
func (p *plan) taskOfPairs(wanted bool) (models.Task, error) {
	u, name, d := p.keys, p.target.Name, p.distribution
	anonymous := func(c *features.Column) bool { return isNamedID(c) || nameless.MatchString(c.Name) }
	sure := wanted || u.named || (anonymous(u.user) && anonymous(u.item))
	longTailed := d.isLongTailed() && !nameHas(p.target, ratingWords)
	counts := (p.isQuantity() && (longTailed || d.isScale() || !u.further)) ||
		(longTailed && d.isWhole() && !nameHas(p.target, moneyWords))
	switch {
	case sure && counts:
		p.notes = slices.Clone(p.options.notes)
		p.replaceTarget(cmp.Or(p.uncapped, p.target)) // quantities are damped instead of capped
		p.note(fmt.Sprintf(`%q is read as a quantity, so every row counts as a choice; for ratings pass `+
			`{"task":"recommendation"}, and to predict the number {"task":"regression"}`, name))
		return models.Ranking, cmp.Or(p.targetAsWeight(), p.summarize())
	case p.isRating():
		return models.Recommendation, nil
	case !sure:
		return "", nil
	case u.further && !wanted:
		p.note(fmt.Sprintf(`%q does not look like a rating, so it is predicted from every column; for a recommender `+
			`pass {%s}`, name, u.options()))
		return "", nil
	case longTailed:
		return "", fmt.Errorf(`%q could be a quantity that tells what %q chooses, or a number to predict; pass `+
			`{"task":"ranking"} or {"task":"recommendation"}`, name, u.user.Name)
	case d.distinct() == 2 && !wanted && p.isBareNumber(u.user) && p.isBareNumber(u.item):
		return "", fmt.Errorf(`%q and %q could be a user and an item, or two numeric inputs; pass {%s} or {"numeric":[%[1]q,%[2]q]}`,
			u.user.Name, u.item.Name, u.options())
	}
	return models.Recommendation, nil
}

// namesClasses reports whether a target of whole numbers is named as one that numbers classes. A label that starts
// from 1 may as well be a rating, as in libFM's files.
func (p *plan) namesClasses() bool {
	d := p.distribution
	return p.options.task == "" && p.options.hint(p.target) != features.AsNumeric && d.isWhole() && 2*d.distinct() <= len(d) &&
		(nameEndsWith(p.target, classWords) ||
			(nameEndsWith(p.target, []string{"label"}) && d[0] == 0 && int(d[len(d)-1]) == d.distinct()-1))
}

func (p *plan) taskOfTable() models.Task {
	const fewValues = 10
	d := p.distribution
	switch {
	case d == nil && p.user != nil && p.item != nil && p.options.Family.Recommends:
		p.note(fmt.Sprintf("the values of %q are labels, so the model classifies; to recommend, map them to numbers "+
			"such as 0 and 1", p.target.Name))
		return models.Classification
	case d == nil || p.thumbs || distinctValues(p.target, p.rows, 3) == 2:
		return models.Classification
	case p.namesClasses():
		p.note(fmt.Sprintf(`the numbers in %q are read as classes; to predict a number, pass {"task":"regression"}`,
			p.target.Name))
		return models.Classification
	case d.isWhole() && d.distinct() <= fewValues && len(d) >= fewValues*d.distinct() && !nameHas(p.target, ratingWords):
		p.note(fmt.Sprintf(`%q is predicted as a number; if its few values are classes, pass {"task":"classification"}`,
			p.target.Name))
	}
	return models.Regression
}

// targetAsWeight makes the target the quantity of bare interactions.
func (p *plan) targetAsWeight() (err error) {
	if p.weight != nil {
		return fmt.Errorf(`the target %q and the weight %q are both quantities; make the target NULL, or pass `+
			`{"task":"recommendation"} if it holds ratings`, p.target.Name, p.weight.Name)
	}
	p.weight, p.target = p.target, nil
	p.rows, p.weights, err = source.WeightedRows(p.table, p.weight, p.mayHaveReturns())
	return err
}

func (p *plan) checkTask() error {
	o := p.options
	switch {
	case p.task.Recommends() && !o.Family.Recommends:
		return fmt.Errorf("%s models need a target to predict, and cannot do the task %q; fm_train can",
			o.Family.Name, p.task)
	case p.target == nil && p.task != models.Ranking:
		return fmt.Errorf("the task %q needs a target column", p.task)
	case p.task != models.Classification && !o.positive.IsMissing():
		return fmt.Errorf(`option "positive" is for classification, and the task is %q; pass {"task":"classification"}`,
			p.task)
	case p.task.Recommends() && (p.user == nil || p.item == nil):
		return fmt.Errorf(`cannot tell who and what among the columns %q; name them, as in {"user":"…","item":"…"}`,
			p.table.Names())
	case (p.time != nil || p.event != nil || o.goals != nil) && (!p.task.Recommends() || !o.Family.Logs):
		return errors.New(`the options "time", "event" and "goal" are for a recommender from fm_train`)
	case !p.task.Recommends() && (o.Users != "" || o.Items != "" || len(o.context) > 0):
		return errors.New(`the options "users", "items" and "context" are for recommenders, which need a "user", ` +
			`an "item", and a target that is a number or NULL`)
	}
	return nil
}
