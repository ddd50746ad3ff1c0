package observe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

func TestANameThatHoldsCaseTextLooksInvented(t *testing.T) {
	surrogates := []string{"Li", "Mara Quill", "4821"}
	for name, want := range map[string]bool{
		"refund_A-1001": true, "refund the teapot": true, "refundMaraQuill": true, "mail_li": true,
		"list_orders": false, "mcp__shop__sendMail_v2": false, "quill.sharpen": false,
	} {
		assert.Equal(t, want, observe.LooksInvented(name, surrogates), name)
	}
}
