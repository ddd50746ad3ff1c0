//go:build unix

package process

import (
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

// scratchBase ignores TMPDIR, which MCP clients do not pass on.
func scratchBase() string { return "/tmp/benchcol-" + strconv.Itoa(os.Getuid()) }

func isPrivate(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode().Perm()&0o077 == 0
}
