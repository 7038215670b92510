package features

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
)

// FindTime makes a column of dates, or of Unix times under a name that says so, a Moment.
func (a *Assignment) FindTime(stats Stats, rows []int32) {
	if a.Hint != NoHint || a.Format == Amount || stats.Values == 0 {
		return
	}
	if a.Role == Numeric && stats.count[unixTime] == stats.Values && namesTime(Words(a.Column.Name)) {
		a.Format = Moment
		a.notef(`is read as Unix times; list it under "numeric" for plain numbers`)
		return
	}
	if 2*stats.Numbers > stats.Values {
		return
	}
	const nearlyAll = 0.9
	sample := a.sample(rows)
	var orders []DateOrder
	for _, order := range []DateOrder{YearFirst, MonthFirst, DayFirst} {
		dates := 0
		for _, v := range sample {
			if _, _, ok := order.Clock(v); ok {
				dates++
			}
		}
		if float64(dates) >= nearlyAll*float64(len(sample)) {
			if orders = append(orders, order); order == YearFirst {
				break
			}
		}
	}
	if orders != nil {
		a.readAsTime(orders, rows)
	}
}

// readAsTime takes the order under which the fewest values are no date.
func (a *Assignment) readAsTime(orders []DateOrder, rows []int32) {
	strays, local := make([][]int32, len(orders)), false
	for i, order := range orders {
		for _, row := range rows {
			v := a.Column.At(row)
			_, offset, ok := order.Clock(v)
			if local = local || offset != 0; !ok && !v.IsMissing() {
				strays[i] = append(strays[i], row)
			}
		}
	}
	best := 0
	if len(orders) > 1 {
		if len(strays[0]) == len(strays[1]) {
			a.notef("holds dates whose day cannot be told from the month, so they have no order; write them as 2024-01-31")
			return
		} else if len(strays[1]) < len(strays[0]) {
			best = 1
		}
	}
	a.Role, a.Reading = Numeric, Reading{Format: Moment, Order: orders[best], Local: local, Lenient: strays[best] != nil}
	a.notef(`is read as a time: a trend, with weekday and hour where they vary; list it under "categorical" for categories`)
	if a.Lenient {
		a.Note += "; text that is no date, such as " + a.Column.At(strays[best][0]).Quoted() + ", is missing"
	}
}

// Derive appends the inputs that a table model learns from besides its arguments: the parts of a moment that vary,
// and missingness that depends on the target. classes gives each row's label, or the band of its number.
func Derive(arguments []Assignment, rows []int32, classes func() []int32) []Assignment {
	inputs := slices.Clone(arguments)
	derive := func(source int, part Part, role Role) {
		derived := Assignment{Column: inputs[source].Column, Role: role, Reading: inputs[source].Reading}
		derived.Part, derived.Source, derived.name = part, source, derived.Column.Name+"_"+partNames[part]
		for slices.ContainsFunc(arguments, func(a Assignment) bool { return strings.EqualFold(a.Column.Name, derived.name) }) {
			derived.name += "_"
		}
		inputs = append(inputs, derived)
	}
	for i, a := range arguments {
		for _, part := range []Part{Weekday, Hour} {
			if a.Format == Moment && a.varies(part, rows) {
				derive(i, part, Categorical)
			}
		}
		switch {
		case a.Role == Unused || a.isComplete || !a.missingnessPredicts(rows, classes()):
		case a.Role == Categorical:
			inputs[i].missingIsKey = true
		case a.Role == Numeric || a.Format == Embedding: // in other collections, to be missing is to be empty
			derive(i, Missingness, Numeric)
		}
	}
	return inputs
}

func (a *Assignment) varies(part Part, rows []int32) bool {
	var seen Dictionary
	return slices.ContainsFunc(rows, func(row int32) bool {
		seconds, err := a.number(a.Column.At(row))
		return err == nil && seen.Add(part.of(seconds)) > 0
	})
}

// missingnessPredicts is Pearson's chi-squared test of missingness against the classes.
func (a *Assignment) missingnessPredicts(rows, classes []int32) bool {
	const fewest, significance = 5, 0.01
	sizes := make([]float64, slices.Max(classes)+1)
	missing, total, reading := make([]float64, len(sizes)), 0.0, a.Reading
	reading.Part = Missingness
	for i, row := range rows {
		x, _ := reading.number(a.Column.At(row))
		sizes[classes[i]]++
		missing[classes[i]] += x
		total += x
	}
	if total < fewest || total == float64(len(rows)) || len(sizes) < 2 {
		return false
	}
	share, statistic := total/float64(len(rows)), 0.0
	for class, size := range sizes {
		excess := missing[class] - share*size
		statistic += excess * excess / (share * (1 - share) * max(size, 1))
	}
	return distuv.ChiSquared{K: float64(len(sizes) - 1)}.Survival(statistic) < significance
}
