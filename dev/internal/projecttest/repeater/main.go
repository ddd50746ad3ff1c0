// Command repeater is a worker for tests and benchmarks. It speaks the protocol
// without a seam, and makes the calls that script.json lists for each case.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
)

func main() {
	keep := flag.Bool("keep", false, "append the replies of each case to replies.jsonl")
	declare := flag.Bool("declare", false, "say that every tool is held, for a script whose first case may call none")
	flag.Parse()
	if *declare {
		post("/v1/tools", map[string]bool{"holdsAll": true})
	}
	var turns script.Script
	check(json.Unmarshal(must(os.ReadFile(script.FileName)), &turns))
	for {
		body := post("/v1/next", nil)
		if len(body) == 0 {
			return
		}
		var job struct {
			ID    string
			Input struct{ Case struct{ ID string } }
		}
		check(json.Unmarshal(body, &job))
		turn := turns[job.Input.Case.ID]
		seen := script.Replies{CaseID: job.Input.Case.ID}
		for _, call := range turn.Calls {
			if call.Pause {
				seen.Replies = append(seen.Replies, post("/v1/jobs/"+job.ID+"/pauses", map[string]any{"calls": []script.Call{call}}))
			} else {
				seen.Replies = append(seen.Replies, post("/v1/jobs/"+job.ID+"/calls", call))
			}
		}
		if *keep {
			appendLine("replies.jsonl", must(json.Marshal(seen)))
		}
		misbehave(turn.Fault)
		post("/v1/jobs/"+job.ID+"/done", map[string]string{"output": turn.Answer})
	}
}

func misbehave(fault script.Fault) {
	if fault == "" {
		return
	}
	child := exec.Command("sleep", "600")
	check(child.Start())
	appendLine("pids", fmt.Appendf(nil, "%d %d", os.Getpid(), child.Process.Pid))
	switch fault {
	case script.Crash:
		log.Fatal("the database is gone; tell ada.byron@example.org")
	case script.Hang:
		time.Sleep(time.Hour)
	case script.Flood:
		for line := strings.Repeat("noise ", 1000); ; {
			fmt.Println(line)
		}
	}
}

func post(path string, body any) []byte {
	request := must(http.NewRequest(http.MethodPost, os.Getenv("BENCHCOL_URL")+path, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Authorization", "Bearer "+os.Getenv("BENCHCOL_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	check(err)
	if response.StatusCode >= http.StatusBadRequest {
		log.Fatalf("%s: %s", path, response.Status)
	}
	defer response.Body.Close()
	return must(io.ReadAll(response.Body))
}

func appendLine(name string, line []byte) {
	file := must(os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must(file.Write(append(line, '\n')))
	check(file.Close())
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
