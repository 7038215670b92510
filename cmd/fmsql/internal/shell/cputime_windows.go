package shell

import (
	"syscall"
	"time"
)

func cpuTime() (user, system time.Duration) {
	var created, exited, kernel, own syscall.Filetime
	process, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(process, &created, &exited, &kernel, &own) // it fails only on bad arguments
	span := func(t syscall.Filetime) time.Duration {
		return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100
	}
	return span(own), span(kernel)
}
