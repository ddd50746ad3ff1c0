package benchgatewayextension

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRequestsPastALimitWaitAndAreThenToldToRetry(t *testing.T) {
	for name, test := range map[string]struct{ size, bytes, admitted int }{
		"small bodies": {10, 1 << 30, maxBodies},
		"large bodies": {largeBody + 1, 1 << 30, maxLargeBodies},
		"bytes":        {400, 1000, 2},
		"over all":     {2000, 1000, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			var admitted, refused atomic.Int64
			guard := newAdmission(test.bytes, func(string) []*queue { return nil }).guardHTTP(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
				admitted.Add(1)
				time.Sleep(time.Minute)
			}))
			for range test.admitted + 3 {
				go func() {
					answer := httptest.NewRecorder()
					guard.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/v1/traces", bytes.NewReader(make([]byte, test.size))))
					if answer.Code == http.StatusServiceUnavailable {
						assert.Contains(t, answer.Body.String(), "limit of requests in flight")
						refused.Add(1)
					}
				}()
			}
			time.Sleep(time.Hour)
			assert.EqualValues(t, test.admitted, admitted.Load(), name)
			assert.EqualValues(t, 3, refused.Load(), name)
		})
	}
}

func TestACallWaitsUntilAnotherEndsOrHasStalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		one := make(turns, 1)
		waited := func(ctx context.Context) time.Duration {
			start := time.Now()
			one.TagRPC(ctx, nil)
			return time.Since(start)
		}
		short, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.Zero(t, waited(short))
		assert.Equal(t, time.Second, waited(t.Context()))
		assert.Equal(t, maxTurn, waited(t.Context()))
	})
}
