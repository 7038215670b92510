package store

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// prefault has the kernel map fresh memory ahead of a thread that fills it, which would spend half its time on that.
// It changes no byte, and an older kernel just refuses.
func prefault(data []byte) {
	toPage := int(-uintptr(unsafe.Pointer(unsafe.SliceData(data))) % uintptr(os.Getpagesize()))
	for part := range slices.Chunk(data[min(toPage, len(data)):], chunkSize) {
		_ = unix.Madvise(part, unix.MADV_POPULATE_WRITE)
	}
}
