package benchgatewayextension

import (
	"context"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"go.opentelemetry.io/collector/extension/xextension/storage"
	"golang.org/x/sys/unix"
)

// releaseMapping takes a queue's file out of the process's resident memory,
// which would otherwise grow to the size of the queue: file_storage maps the
// file, and reads around each write. The pages stay in the system's cache.
//
// During a walk the mapping cannot move, and a value points into it.
func releaseMapping(ctx context.Context, disk storage.Client) {
	walker, ok := disk.(storage.Walker)
	if !ok {
		return
	}
	// A failure costs only pages that the system can take back anyway.
	_ = walker.Walk(ctx, func(_ string, value []byte) ([]*storage.Operation, error) {
		if start, end, ok := readOnlySharedMapping(uintptr(unsafe.Pointer(unsafe.SliceData(value)))); ok {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
		return nil, storage.SkipAll
	})
}

// readOnlySharedMapping finds the one around an address. Only of such a mapping
// can pages be released without losing what they hold.
func readOnlySharedMapping(address uintptr) (start, end uintptr, ok bool) {
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		if _, err := fmt.Sscanf(line, "%x-%x r--s ", &start, &end); err == nil && start <= address && address < end {
			return start, end, true
		}
	}
	return 0, 0, false
}
