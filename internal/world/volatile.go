package world

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Keys are folded, as by foldKey.
var (
	perCallKeys = wordSet(`requestid reqid xrequestid clientrequestid requestuuid idempotencykey idempotencytoken
		idempotencyid clienttoken clientrequesttoken nonce correlationid traceid`)
	cursorKeys = wordSet(`cursor nextcursor pagecursor startcursor aftercursor pagetoken nextpagetoken nexttoken
		continuationtoken paginationtoken`)
	callTimeKeys = wordSet(`timestamp timestampms ts now currenttime currenttimestamp clienttime clienttimestamp
		requesttime requesttimestamp requestedat calledat sentat submittedat issuedat generatedat`)
	// On a read, these are filters.
	writeTimeKeys = wordSet(`createdat updatedat modifiedat`)

	dateAndTime = regexp.MustCompile(`^\d{4}-\d\d-\d\d[T ]\d\d:\d\d`)
	epochTime   = regexp.MustCompile(`^[12]\d{9}(\d{3}|\d{6}|\d{9}|\.\d+)?$`)
)

// isVolatile reports whether an argument differs from call to call without
// changing what is asked.
func (t *tool) isVolatile(path, key string, value any) bool {
	if slices.Contains(t.IgnoreArgs, path) {
		return true
	}
	folded := foldKey(key)
	if perCallKeys[folded] {
		// To approve_request, a request id says what to approve.
		stem, isID := strings.CutSuffix(folded, "id")
		return !isID || !t.speaksOf(stem)
	}
	return (callTimeKeys[folded] || (t.writes && writeTimeKeys[folded])) && isTimestamp(value)
}

func isTimestamp(value any) bool {
	switch value := value.(type) {
	case string:
		return dateAndTime.MatchString(value) || epochTime.MatchString(value)
	case json.Number:
		return epochTime.MatchString(value.String())
	}
	return false
}

// withoutVolatile copies args, less what isVolatile forgives.
func (t *tool) withoutVolatile(args any) any {
	stable := prune(args, "", func(path, key string, value any) bool { return t.isVolatile(path, key, value) })
	// A read's only argument is what it asks about, whatever it is called.
	if object, ok := args.(map[string]any); ok && len(object) == 1 && !t.writes {
		for key := range object {
			if strings.HasSuffix(foldKey(key), "id") && !slices.Contains(t.IgnoreArgs, key) {
				return args
			}
		}
	}
	return stable
}

// withoutProse copies args, less cursors and the text of prose.
func (t *tool) withoutProse(args any) any {
	return prune(args, "", func(path, key string, value any) bool {
		_, isText := value.(string)
		return cursorKeys[foldKey(key)] || (isText && t.prose[path])
	})
}

// prune copies value, less the members of objects that drop selects.
func prune(value any, path string, drop func(path, key string, value any) bool) any {
	switch value := value.(type) {
	case map[string]any:
		kept := make(map[string]any, len(value))
		for key, member := range value {
			if path := joinPath(path, key); !drop(path, key, member) {
				kept[key] = prune(member, path, drop)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, item := range value {
			kept[i] = prune(item, path, drop)
		}
		return kept
	}
	return value
}
