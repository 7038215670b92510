//go:build unix

package shell

import (
	"syscall"
	"time"
)

func cpuTime() (user, system time.Duration) {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())
}
