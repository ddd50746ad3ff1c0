//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "find" {
		fmt.Print(FindRunner())
		return
	}
	os.Exit(m.Run())
}

// grandchild looks for its runner from two processes down, with no environment.
func grandchild() (*exec.Cmd, *strings.Builder) {
	cmd, out := exec.Command("/bin/sh", "-c", `"$0" find; true`, os.Args[0]), new(strings.Builder)
	cmd.Env, cmd.Stdout = []string{}, out
	return cmd, out
}

func TestADescendantThatLooksEarlyStillFindsItsRunner(t *testing.T) {
	worker, found := grandchild()
	withdraw, err := Announce(Runner{"http://127.0.0.1:1", "token"}, func() (int, error) {
		require.NoError(t, worker.Start())
		time.Sleep(300 * time.Millisecond) // a runner that is slow to write its note
		return worker.Process.Pid, nil
	})
	require.NoError(t, err)
	defer withdraw()
	require.NoError(t, worker.Wait())
	assert.Equal(t, "&{http://127.0.0.1:1 token} <nil>", found.String())

	bystander, found := grandchild()
	require.NoError(t, bystander.Run())
	assert.Equal(t, "<nil> <nil>", found.String())
}
