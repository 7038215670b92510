package recommender

import "github.com/fmsql/fmsql/models/fuzzy/rules"

// The places of the three terms of a rating.
const (
	disliked = iota
	neutral
	liked
)

// RatingTerms returns disliked, neutral and liked for a scale: two S-curves, and a Gaussian between them.
func RatingTerms(low, high float64) []rules.Term {
	return ratingTerms(low, high, false)
}

func ratingTerms(low, high float64, crisp bool) []rules.Term {
	return threeTerms([3]string{"disliked", "neutral", "liked"}, (low+high)/2, (high-low)*3/8, crisp)
}

// threeTerms centres a Gaussian between two curves that reach 1 so far from it. Crisp terms meet where those cross.
func threeTerms(names [3]string, middle, reach float64, crisp bool) []rules.Term {
	if below, above := middle-reach*0.55, middle+reach*0.55; crisp {
		return []rules.Term{
			rules.NewTerm(names[disliked], rules.Points, below, 1, below, 0),
			rules.NewTerm(names[neutral], rules.Points, below, 0, below, 1, above, 1, above, 0),
			rules.NewTerm(names[liked], rules.Points, above, 0, above, 1),
		}
	}
	return []rules.Term{
		rules.NewTerm(names[disliked], rules.ZShape, middle-reach, middle),
		rules.NewTerm(names[neutral], rules.Gaussian, middle, reach/2),
		rules.NewTerm(names[liked], rules.SShape, middle, middle+reach),
	}
}

func (m *Model) ratingTerms() []rules.Term { return ratingTerms(m.Target.Low, m.Target.High, m.Crisp) }

// levels is the number of steps in which opinions are kept. Whole and half stars fall on them exactly.
const levels = 252

// scale reads opinions. In the paper's form an opinion is a rating. In the default form it is how far the rating
// lies above what was expected of that user and that item.
type scale struct {
	terms     []rules.Term
	low, step float64
	// For each level: its opinion, and its membership in each term, after α.
	opinions [256]float32
	degrees  [256][3]float32
	sides    [256]sums // liked plus disliked, and liked less disliked
}

func (m *Model) newScale() *scale {
	width := m.Target.High - m.Target.Low
	s := &scale{terms: m.ratingTerms(), low: m.Target.Low, step: width / levels}
	if !m.Paper {
		names := [3]string{"liked less than expected", "liked as expected", "liked more than expected"}
		s = &scale{terms: threeTerms(names, 0, width*0.3, m.Crisp), low: -width, step: 2 * width / levels}
	}
	for level := range s.opinions {
		opinion := s.low + s.step*float64(level)
		s.opinions[level] = float32(opinion)
		for term := range s.terms {
			if degree := s.terms[term].Membership(opinion); degree >= m.Alpha {
				s.degrees[level][term] = float32(degree)
			}
		}
		degrees := &s.degrees[level]
		s.sides[level] = sums{degrees[liked] + degrees[disliked], degrees[liked] - degrees[disliked]}
	}
	return s
}

func (s *scale) level(opinion float64) uint8 {
	return uint8(max(0, min(levels, int((opinion-s.low)/s.step+0.5))))
}

// Opinions is the variable that the trees read ratings through.
func (m *Model) Opinions() rules.Variable {
	s := m.newScale()
	name := m.Target.Name
	if !m.Paper {
		name += " above the expected"
	}
	return rules.Variable{Name: name, Terms: s.terms, Range: &rules.Interval{Low: s.low, High: s.low + s.step*levels}}
}
