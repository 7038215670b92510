package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// spinTime is how long a thread spins for another before it sleeps.
	spinTime = 200 * time.Microsecond
	// stall is a wait for another thread that only a busy machine explains.
	stall = time.Millisecond
	// backOff is how many times the length of a stall teams then do without spinning, which bounds what stalls cost.
	backOff = 50
)

// busyUntil is when teams may spin again, as the time since start.
var (
	start     = time.Now()
	busyUntil atomic.Int64
)

// Team is a set of threads, as in OpenMP, for many short loops in a row.
// Waking a thread takes longer than such a loop, so its threads stay awake while
// loops keep coming. On a busy machine spinning uses up their share of the processor, and each loop then waits for a
// thread that is not running, so there they sleep between loops.
type Team struct {
	loop atomic.Pointer[loop]
	// A worker that sleeps waits on wake, which is closed at the end.
	wake chan struct{}
}

type loop struct {
	n, grain   int
	work       func(worker, low, high int)
	next, done atomic.Int64
}

// stop stands in for a loop once the owner has finished.
var stop = &loop{}

// Together calls owner with a team of at most so many threads. A panic in any of them is raised again in the caller.
func Together(threads int, owner func(*Team)) {
	threads = min(threads, runtime.GOMAXPROCS(0))
	team := &Team{wake: make(chan struct{}, threads)}
	For(threads, threads, 1, func(_, member, _ int) {
		if member > 0 {
			team.help(member)
			return
		}
		defer close(team.wake)
		defer team.loop.Store(stop)
		owner(team)
	})
}

func (t *Team) help(member int) {
	var last *loop
	for idleSince := time.Now(); last != stop; {
		switch current := t.loop.Load(); {
		case current != last:
			current.help(member)
			last, idleSince = current, time.Now()
		case time.Since(idleSince) > spinTime:
			<-t.wake
		default:
			runtime.Gosched()
		}
	}
}

// For is the package's For, on the team's threads. Only the owner may call it.
func (t *Team) For(n, grain int, work func(worker, low, high int)) {
	if 0 < n && n <= grain {
		work(0, 0, n)
		return
	}
	current, began := &loop{n: n, grain: grain, work: work}, time.Since(start)
	if began < time.Duration(busyUntil.Load()) {
		For(cap(t.wake), n, grain, work)
		return
	}
	t.loop.Store(current)
	for range cap(t.wake) - len(t.wake) {
		t.wake <- struct{}{}
	}
	if current.help(0); current.isDone() {
		return
	}
	finished := time.Since(start)
	for !current.isDone() {
		runtime.Gosched()
	}
	if now := time.Since(start); now-finished > max(stall, finished-began) {
		busyUntil.Store(int64(now + backOff*(now-finished)))
	}
}

func (l *loop) isDone() bool { return l.done.Load() >= int64(l.n) }

func (l *loop) help(worker int) {
	for l.next.Load() < int64(l.n) {
		if low := int(l.next.Add(int64(l.grain))) - l.grain; low < l.n {
			l.run(worker, low, min(low+l.grain, l.n))
		}
	}
}

func (l *loop) run(worker, low, high int) {
	defer l.done.Add(int64(high - low)) // also after a panic, or the owner would wait for ever
	l.work(worker, low, high)
}
