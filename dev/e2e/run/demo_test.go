//go:build unix

package run_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

func TestTheDemoCatchesItsRegressions(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t)
	output := p.Exec(0, "sh", repotest.Path("dev/examples/support/demo.sh"), "demo")
	assert.Regexp(t, `(?s)PASS: 9 passed.*refunded \$6450.*an amount.*FAIL: 7 passed, 2 failed.*FAIL: 8 passed, 1 failed.*- refundOrder`, output.Stdout)
	assert.Contains(t, output.Stdout, "benchcol view --root demo/examples/support")
	assert.Contains(t, p.Benchcol(0, "report", "latest", "--root", "demo/examples/support").Stdout, "FAIL: 8 passed")
}
