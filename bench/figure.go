package main

import (
	"cmp"
	"fmt"
	"strings"
)

// A figure is one measurement of fmsql, beside its peers and its target.
type figure struct {
	work   string // what was measured, with its size
	unit   unit
	ours   float64
	peers  []peer
	target target // the zero value is no target
}

// A peer is another program's result for the same work, or a baseline's.
type peer struct {
	name  string
	value float64
	why   string // the reason that there is no value
}

func absent(name string) peer  { return peer{name: name, why: "absent"} }
func tooSlow(name string) peer { return peer{name: name, why: "only with `-slow`"} }

// peerIf names a peer that is absent unless it was found.
func peerIf(found bool, name string) peer {
	if found {
		return peer{name: name}
	}
	return absent(name)
}

func (p peer) runs() bool { return p.why == "" }

func (p peer) with(value float64) peer {
	p.value = value
	return p
}

// measured takes the value from measure, if the peer runs.
func (p peer) measured(measure func() float64) peer {
	if !p.runs() {
		return p
	}
	return p.with(measure())
}

// A unit says how a value reads and which way is better.
type unit struct {
	format         func(float64) string
	higherIsBetter bool
	better, worse  string // the words after a ratio; without them, values are compared by their difference
}

var (
	seconds   = unit{format: formatSeconds, better: "faster", worse: "slower"}
	memory    = unit{format: formatBytes, better: "smaller", worse: "larger"}
	perSecond = unit{format: formatRate, higherIsBetter: true, better: "faster", worse: "slower"}
	count     = unit{format: formatCount, better: "fewer", worse: "more"}
	loss      = unit{format: formatMetric}                       // such as RMSE
	score     = unit{format: formatMetric, higherIsBetter: true} // such as AUC
)

// advantage is how many times better ours is than theirs.
func (u unit) advantage(ours, theirs float64) float64 {
	if u.higherIsBetter {
		return ours / theirs
	}
	return theirs / ours
}

func (u unit) compare(ours, theirs float64) string {
	advantage := u.advantage(ours, theirs)
	switch {
	case u.better == "":
		return fmt.Sprintf("%+.4f", ours-theirs)
	case advantage >= 1:
		return significant(advantage, 3) + "× " + u.better
	default:
		return significant(1/advantage, 3) + "× " + u.worse
	}
}

// A target is a bound on the value, or on its advantage over the best peer.
type target struct {
	bound     float64
	advantage float64
}

// reach asks for this value or a better one.
func reach(bound float64) target { return target{bound: bound} }

// timesBetter asks for n times the best peer; 1 is as good as it.
func timesBetter(n float64) target { return target{advantage: n} }

// withinTimes allows n times the cost of a baseline.
func withinTimes(n float64) target { return target{advantage: 1 / n} }

// shareOf asks for a share of a baseline's score.
func shareOf(share float64) target { return target{advantage: share} }

func (t target) describe(u unit) string {
	switch {
	case t.bound != 0 && u.higherIsBetter:
		return "≥ " + u.format(t.bound)
	case t.bound != 0:
		return "≤ " + u.format(t.bound)
	case t.advantage > 1:
		return fmt.Sprintf("%.3g× %s", t.advantage, u.better)
	case t.advantage == 1:
		return "as good"
	case t.advantage > 0 && u.better == "":
		return fmt.Sprintf("%.3g%% of it", 100*t.advantage)
	case t.advantage > 0:
		return fmt.Sprintf("at most %.3g× %s", 1/t.advantage, u.worse)
	}
	return ""
}

const (
	met       = "met"
	missed    = "**missed**"
	notJudged = "not judged"
)

// bestPeer is the value to beat, if any peer ran.
func (f figure) bestPeer() (best float64, ran bool) {
	for _, p := range f.peers {
		if p.runs() && (!ran || f.unit.advantage(p.value, best) > 1) {
			best, ran = p.value, true
		}
	}
	return best, ran
}

func (f figure) verdict() string {
	best, ran := f.bestPeer()
	judge := func(holds bool) string {
		if holds {
			return met
		}
		return missed
	}
	var words []string
	switch {
	case f.target.bound != 0:
		words = append(words, judge(f.unit.advantage(f.ours, f.target.bound) >= 1))
	case f.target.advantage != 0 && !ran:
		words = append(words, notJudged)
	case f.target.advantage != 0:
		words = append(words, judge(f.ours == best && f.target.advantage <= 1 ||
			f.unit.advantage(f.ours, best) >= f.target.advantage))
	}
	expectsToLose := f.target.advantage > 0 && f.target.advantage < 1
	if ran && !expectsToLose && f.unit.advantage(f.ours, best) < 1 {
		words = append(words, "peer wins")
	}
	return strings.Join(words, "; ")
}

var figureHeader = []string{"Work", "fmsql", "Peers", "Against the best", "Target", "Result"}

func (f figure) cells() []string {
	var peers []string
	for _, p := range f.peers {
		peers = append(peers, p.name+": "+cmp.Or(p.why, f.unit.format(p.value)))
	}
	comparison := ""
	if best, ran := f.bestPeer(); ran {
		comparison = f.unit.compare(f.ours, best)
	}
	return []string{
		f.work, f.unit.format(f.ours), strings.Join(peers, "<br>"), comparison, f.target.describe(f.unit), f.verdict(),
	}
}
