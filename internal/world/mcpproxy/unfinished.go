package mcpproxy

import "sync"

// unfinished holds the live calls whose server asked the client for input. The
// client then sends the request again, and to the world that is the same call.
type unfinished struct {
	mu sync.Mutex
	// calls is by tool and arguments.
	calls map[string][]answer
}

func callKey(tool string, args any) string { return string(encode([]any{tool, args})) }

func (u *unfinished) keep(key string, call answer) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.calls == nil {
		u.calls = map[string][]answer{}
	}
	u.calls[key] = append(u.calls[key], call)
}

// take gives the latest, since a client may have given up on one in an earlier case.
func (u *unfinished) take(key string) (answer, bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	calls := u.calls[key]
	if len(calls) == 0 {
		return answer{}, false
	}
	u.calls[key] = calls[:len(calls)-1]
	return calls[len(calls)-1], true
}
