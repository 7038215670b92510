package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/models/features"
)

// chooseTask takes the task that the user named, or infers it from the target and the keys.
func (p *plan) chooseTask(Request) error {
	o := p.options
	numeric, err := p.checkTarget()
	if err != nil {
		return err
	}
	mayRecommend := o.task.Recommends() || (o.task == "" && (numeric || p.target == nil))
	if mayRecommend && o.family.Recommends {
		p.inferUserAndItem()
	}
	paired := p.user != nil && p.item != nil && o.family.Recommends
	switch {
	case o.task != "":
		p.task = o.task
	case p.target == nil:
		p.task = Ranking
	case numeric && paired:
		p.task = Recommendation
	case !numeric || distinctValues(p.target, p.rows, 3) == 2:
		p.task = Classification
	default:
		p.task = Regression
	}
	return p.checkTask()
}

// checkTarget reports whether the target holds numbers.
func (p *plan) checkTarget() (numeric bool, err error) {
	if p.target == nil {
		return false, nil
	}
	if distinctValues(p.target, p.rows, 2) < 2 {
		return false, fmt.Errorf("the target %q has only one value, %s, so there is nothing to learn; for bare "+
			"interactions, give fm_train NULL as the target", p.target.Name, p.target.At(p.rows[0]).Quoted())
	}
	census := p.census[p.target]
	if err := census.StrayText(); err != nil && p.options.task == "" && p.options.hint(p.target) != features.Categorical {
		return false, fmt.Errorf(`%w; leave those rows out, `+
			`or pass {"task":"classification"} to make every value a label`, err)
	}
	return census.Numbers == census.Values && p.options.hint(p.target) != features.Categorical, nil
}

func (p *plan) checkTask() error {
	o := p.options
	switch {
	case p.task.Recommends() && !o.family.Recommends:
		return fmt.Errorf("%s models need a target to predict, and cannot do the task %q; fm_train can",
			o.family.Name, p.task)
	case p.target == nil && p.task != Ranking:
		return fmt.Errorf("the task %q needs a target column", p.task)
	case p.task != Classification && !o.positive.IsMissing():
		return fmt.Errorf(`option "positive" is for classification, and the task is %q; pass {"task":"classification"}`,
			p.task)
	case p.task.Recommends() && (p.user == nil || p.item == nil):
		return fmt.Errorf(`cannot tell who and what among the columns %q; name them, as in {"user":"…","item":"…"}`,
			p.table.Names())
	case !p.task.Recommends() && (o.Users != "" || o.Items != "" || len(o.context) > 0):
		return errors.New(`the options "users", "items" and "context" are for recommenders, which need a "user", ` +
			`an "item", and a target that is a number or NULL`)
	}
	return nil
}

// inferUserAndItem assumes them where just two keys are left besides the target, the weight, the context and a time.
func (p *plan) inferUserAndItem() {
	if p.user != nil && p.item != nil {
		return
	}
	keys := slices.DeleteFunc(p.others(), func(c *features.Column) bool {
		return features.IndexFold(p.options.context, c.Name) >= 0
	})
	if len(keys) == 3 {
		keys = p.withoutTime(keys)
	}
	if len(keys) > 2 && (p.target == nil || p.options.task.Recommends()) {
		// Only a recommender can be meant, so measures are no reason to ask.
		keys = slices.DeleteFunc(keys, func(c *features.Column) bool {
			role, _ := p.census[c].Role(p.hint(c, nil))
			return role == features.Measure
		})
	}
	if len(keys) != 2 || !p.isKey(keys[0], keys) || !p.isKey(keys[1], keys) {
		return
	}
	user, item := keys[0], keys[1]
	if named := cmp.Or(p.user, p.item); named != nil && !slices.Contains(keys, named) {
		return
	}
	namesSwap := personhood(features.Words(item.Name)) > personhood(features.Words(user.Name))
	if p.user == item || p.item == user || (p.user == nil && p.item == nil && namesSwap) {
		user, item = item, user
	}
	p.user, p.item = user, item
}

// withoutTime drops the last column that is a time, where long ids could pass for one too.
func (p *plan) withoutTime(columns []*features.Column) []*features.Column {
	for i, column := range slices.Backward(columns) {
		if column != p.user && column != p.item && p.census[column].IsTime() {
			return slices.Delete(columns, i, i+1)
		}
	}
	return columns
}

// isKey reports whether a column could be the user or the item. Whole numbers and ids that never repeat could only
// where the task or the column's own name asks for one.
func (p *plan) isKey(column *features.Column, peers []*features.Column) bool {
	assigned, err := features.Assign(p.census[column], p.rows, p.hint(column, peers))
	words := features.Words(column.Name)
	if len(words) > 1 && words[len(words)-1] == "id" {
		words = words[:len(words)-1]
	}
	wanted := p.target == nil || p.options.task.Recommends() || personhood(words[max(0, len(words)-1):]) != 0
	return err == nil && (assigned.Role == features.Key ||
		(wanted && (assigned.Role == features.Unused || p.isWholeInput(column))))
}

// personhood is positive for a name that suggests who, and negative for one that suggests what.
func personhood(words []string) int {
	for _, word := range words {
		switch word {
		case "user", "userid", "uid", "customer", "client", "member", "visitor", "buyer", "reader", "listener", "rater":
			return 1
		case "item", "itemid", "product", "movie", "book", "song", "track", "article", "sku":
			return -1
		}
	}
	return 0
}
