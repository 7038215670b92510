// Package parallel spreads a loop over threads.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work on consecutive ranges of at most grain indices that together cover [0, n).
//
// The ranges depend on n and grain alone, so a result built range by range is the same on any number of threads.
// worker is below threads, and picks scratch space. A panic in work is raised again in the caller.
func For(threads, n, grain int, work func(worker, low, high int)) { Start(threads, n, grain, work)() }

// Do runs jobs side by side.
func Do(jobs ...func()) { For(runtime.GOMAXPROCS(0), len(jobs), 1, func(_, i, _ int) { jobs[i]() }) }

// Start is For that leaves the caller free for a while. finish joins in, as worker 0, and returns when all is done.
func Start(threads, n, grain int, work func(worker, low, high int)) (finish func()) {
	var (
		next    atomic.Int64
		failure atomic.Pointer[func()]
		workers sync.WaitGroup
	)
	run := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				raise := func() { panic(cause) }
				failure.CompareAndSwap(nil, &raise)
				next.Store(int64(n))
			}
		}()
		for {
			low := int(next.Add(int64(grain))) - grain
			if low >= n {
				return
			}
			work(worker, low, min(low+grain, n))
		}
	}
	for worker := 1; worker < min(threads, (n+grain-1)/grain); worker++ {
		workers.Go(func() { run(worker) })
	}
	return func() {
		run(0)
		workers.Wait()
		if raise := failure.Load(); raise != nil {
			(*raise)()
		}
	}
}
