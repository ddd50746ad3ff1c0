package api

import (
	"net/http"

	"github.com/go-json-experiment/json"
	rpcstatus "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
)

// errorOf reads the message of the API or of the OTLP receiver. Any other body,
// such as a proxy's page, is left out.
func errorOf(response *http.Response, body []byte) *Error {
	problem := &Error{Status: response.StatusCode}
	var otlp rpcstatus.Status
	if response.Header.Get("Content-Type") == protobufType && proto.Unmarshal(body, &otlp) == nil {
		problem.Message = otlp.GetMessage()
	} else if json.Unmarshal(body, problem) != nil {
		problem.Message = ""
	}
	if problem.Message == "" {
		problem.Message = "the answer was " + response.Status
	}
	return problem
}
