package parallel

import (
	"runtime"
	"sync/atomic"
)

// Team runs many short loops in a row. Waking a thread takes longer than such a loop, so its threads stay awake.
type Team struct {
	loop      atomic.Pointer[loop]
	dismissed atomic.Bool
}

type loop struct {
	n, grain   int
	work       func(worker, low, high int)
	next, done atomic.Int64
}

// Together calls lead with a team of at most so many threads. A panic in any of them is raised again in the caller.
func Together(threads int, lead func(*Team)) {
	team := &Team{}
	threads = min(threads, runtime.GOMAXPROCS(0))
	For(threads, threads, 1, func(_, member, _ int) {
		if member == 0 {
			defer team.dismissed.Store(true)
			lead(team)
			return
		}
		for !team.dismissed.Load() {
			if current := team.loop.Load(); current != nil {
				current.help(member)
			}
			runtime.Gosched()
		}
	})
}

// For is the package's For, on the team's threads. Only the lead may call it.
func (t *Team) For(n, grain int, work func(worker, low, high int)) {
	if 0 < n && n <= grain {
		work(0, 0, n)
		return
	}
	current := &loop{n: n, grain: grain, work: work}
	t.loop.Store(current)
	for current.help(0); current.done.Load() < int64(n); {
		runtime.Gosched()
	}
}

func (l *loop) help(worker int) {
	for l.next.Load() < int64(l.n) {
		if low := int(l.next.Add(int64(l.grain))) - l.grain; low < l.n {
			l.run(worker, low, min(low+l.grain, l.n))
		}
	}
}

func (l *loop) run(worker, low, high int) {
	defer l.done.Add(int64(high - low)) // also after a panic, or the lead would wait for ever
	l.work(worker, low, high)
}
