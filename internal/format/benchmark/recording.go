// Package benchmark defines the versioned formats: recordings, the manifest
// and the lockfile.
package benchmark

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// Version 2 adds Output, Incomplete and asides, and version 3 what agents.go describes. A recording
// has the lowest version that holds it, and so keeps its id.
const recordingVersion = AgentsVersion

// AgentsVersion is the first that has hand-offs, sub-agents and pauses.
const AgentsVersion = 3

// Recording is one turn of a conversation: what the agent was given, and what
// it then did.
type Recording struct {
	FormatVersion int    `json:"recordingVersion"`
	Labels        Labels `json:"labels"`
	// Conversation is shared by the turns of one conversation, which are not
	// independent samples. Turn counts from 1.
	Conversation string `json:"conversation"`
	Turn         int    `json:"turn"`
	// Messages is the prefix and the user's turn, as a JSON array of Message.
	// It stays encoded because a run mostly just hands it on.
	Messages jsontext.Value            `json:"messages"`
	Trigger  jsontext.Value            `json:"trigger,omitzero"`
	Context  map[string]jsontext.Value `json:"context"`
	// Agent was active when the turn began. It is set only where agents hand off to each other.
	Agent string `json:"agent,omitzero"`
	Steps []Step `json:"steps"`
	// Authored marks a turn that was written by hand.
	Authored bool `json:"authored,omitzero"`
	// Unfinished marks a source that ended before the turn did.
	Unfinished bool `json:"unfinished,omitzero"`
	// LossyMessages marks a prefix of which the source showed only a part.
	LossyMessages bool `json:"lossyMessages,omitzero"`
	// Output is the answer, where that is not the last model call's text, as when the agent gives it through a tool.
	Output jsontext.Value `json:"output,omitzero"`
	// Incomplete says what did not add up in the source. Gaps has the whole list.
	Incomplete []string  `json:"incomplete,omitempty"`
	Redaction  Redaction `json:"redaction"`
}

// Labels say where a recording came from.
type Labels struct {
	Workflow    string `json:"workflow,omitzero"`
	Version     string `json:"version,omitzero"`
	Environment string `json:"environment,omitzero"`
}

// Redaction lists the strings that look personal and are known not to be.
type Redaction struct {
	Surrogates []string `json:"surrogates"`
}

// StepKind says which of a Step's fields apply.
type StepKind string

// The kinds of step.
const (
	StepModel StepKind = "model"
	StepTool  StepKind = "tool"
	StepValue StepKind = "value"
	// StepAside is a model call after the answer and no part of it, such as for a title.
	StepAside StepKind = "aside"
	// StepHandOff is a call that gave the conversation to another agent. It has a tool step's fields, and To.
	StepHandOff StepKind = "handoff"
	// StepProvider is a tool that the model's provider ran within the next model step. It has a tool step's fields.
	StepProvider StepKind = "provider"
	// StepPause waits for a person, before the call with its CallID or before none.
	StepPause StepKind = "pause"
	// StepDecision answers the pauses just before it.
	StepDecision StepKind = "decision"
)

// Step is one thing that the agent did. Tool steps with no model step between
// them were made in parallel.
type Step struct {
	Kind StepKind `json:"kind"`

	// A model step or an aside. What the source did not show is left empty, and
	// Recording.Request gives the messages that were sent.
	Model         string           `json:"model,omitzero"`
	System        string           `json:"system,omitzero"`
	Tools         []ToolDefinition `json:"tools,omitempty"`
	Input         *ModelInput      `json:"input,omitzero"`
	Response      *Message         `json:"response,omitzero"`
	ResponseModel string           `json:"responseModel,omitzero"`
	Usage         *Usage           `json:"usage,omitzero"`
	// These mark what arrived incomplete, or holds a value that was destroyed.
	LossySystem   bool `json:"lossySystem,omitzero"`
	LossyInput    bool `json:"lossyInput,omitzero"`
	LossyResponse bool `json:"lossyResponse,omitzero"`

	// A tool step. With neither Result nor Error, its outcome was not recorded.
	Tool   string         `json:"tool,omitzero"`
	CallID string         `json:"callId,omitzero"`
	Args   jsontext.Value `json:"args,omitzero"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  string         `json:"error,omitzero"`
	// FilledArgs is Args as the tool got them, if defaults were added on the way.
	FilledArgs jsontext.Value `json:"filledArgs,omitzero"`
	// LossyArgs and LossyResult mark a value that arrived redacted or cut short.
	LossyArgs   bool `json:"lossyArgs,omitzero"`
	LossyResult bool `json:"lossyResult,omitzero"`
	// Retriever marks a search that the agent's code made, with documents as its result.
	Retriever bool `json:"retriever,omitzero"`
	// Command is what a LangGraph tool did beside answering: {"update", "goto", "graph"}.
	Command jsontext.Value `json:"command,omitzero"`
	// SubAgent is the work of a model inside the tool.
	SubAgent *SubAgent `json:"subAgent,omitzero"`

	// To is the agent that a hand-off chose.
	To string `json:"to,omitzero"`
	// InTool marks a pause that the tool's own code made.
	InTool bool `json:"inTool,omitzero"`
	// Denied marks a decision against the calls.
	Denied bool `json:"denied,omitzero"`

	// A value step, such as a clock reading. A decision's Value is what the agent was resumed with.
	Name  string         `json:"name,omitzero"`
	Value jsontext.Value `json:"value,omitzero"`
}

// IsLossy reports whether a value holds the mark that redaction leaves, be it inside a URL.
func IsLossy(value []byte) bool {
	return bytes.Contains(value, []byte("[REDACTED")) || bytes.Contains(value, []byte("%5BREDACTED"))
}

// Answer returns the text that ended the turn, or "".
func (r *Recording) Answer() string {
	if r.Output != nil {
		return jsonvalue.Text(r.Output)
	}
	if r.Unfinished {
		return ""
	}
	for i := len(r.Steps) - 1; i >= 0; i-- {
		switch step := r.Steps[i]; {
		case step.Kind == StepTool || step.Kind == StepHandOff:
			return ""
		case step.Kind == StepModel && step.Response != nil:
			return step.Response.Content.Text()
		}
	}
	return ""
}

// Sealed is a recording in its final bytes, which its hash and id are made of.
type Sealed struct {
	*Recording
	ID    string
	Hash  string
	Bytes []byte
}

// Seal encodes a recording. Equal recordings give equal bytes.
func Seal(recording Recording) (*Sealed, error) {
	recording.FormatVersion = recording.lowestVersion()
	data, err := json.Marshal(recording, json.Deterministic(true), jsonvalue.Lenient)
	if err != nil {
		return nil, fmt.Errorf("encode recording: %w", err)
	}
	return named(&recording, data), nil
}

func (r *Recording) lowestVersion() int {
	switch {
	case r.Agent != "" || slices.ContainsFunc(r.Steps, Step.isOfAgents):
		return AgentsVersion
	case r.Output != nil || len(r.Incomplete) > 0 || slices.ContainsFunc(r.Steps, func(step Step) bool { return step.Kind == StepAside }):
		return 2
	}
	return 1
}

// OpenRecording decodes sealed bytes. Its errors quote nothing of them.
func OpenRecording(data []byte) (*Sealed, error) {
	data = bytes.TrimSpace(data)
	var recording Recording
	err := json.Unmarshal(data, &recording, jsonvalue.Lenient)
	switch {
	case recording.FormatVersion > recordingVersion:
		return nil, newerFormat("recordingVersion", recording.FormatVersion, recordingVersion)
	case err != nil || recording.FormatVersion < 1 || recording.Messages.Kind() != '[':
		return nil, errors.New("not a benchcol recording, or a damaged one")
	}
	return named(&recording, data), nil
}

func named(recording *Recording, data []byte) *Sealed {
	hash := Hash(data)
	return &Sealed{Recording: recording, ID: ShortID("rec", hash), Hash: hash, Bytes: data}
}

// DigestKey is the key under which a case's arguments, ids and fields are
// digested. It takes the recording's text to derive, so neither a span nor
// the lockfile lets anyone test a guess against a digest.
func (s *Sealed) DigestKey() []byte {
	key := sha256.New()
	key.Write([]byte("benchcol-digest-key/1\n"))
	key.Write(s.Bytes)
	return key.Sum(nil)
}

// Hash is the content hash that all formats use.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// ShortID makes an id such as rec_0123456789abcdef from a Hash.
func ShortID(kind, hash string) string {
	return kind + "_" + strings.TrimPrefix(hash, "sha256:")[:16]
}

func newerFormat(key string, found, known int) error {
	return fmt.Errorf("%s is %d, and this benchcol reads up to %d: upgrade benchcol", key, found, known)
}

// FindRecording gives a case's recording.
type FindRecording func(ctx context.Context, caseID string) (*Sealed, error)
