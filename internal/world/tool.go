package world

import (
	"slices"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// tool is the manifest's entry for a tool, completed from its name.
type tool struct {
	benchmark.Tool
	// name is today's. The entry's paths, words and all digests follow the recording's spelling.
	name, recordedName       string
	words                    []string
	toRecorded, fromRecorded respelling
	parameters               parameters
	// writes says that a call changes something, whoever answers it.
	writes bool
	// prose holds the argument paths at which the recording has free prose.
	prose map[string]bool
	// takesText says that the recording gives it free text in place of JSON arguments.
	takesText bool
	// delegates says that it passes work on to a sub-agent. heldWhole and ranOpen are what this case run
	// did about that: it took the tool's answer from the world, or let the sub-agent work.
	delegates, heldWhole, ranOpen bool
	// mayOpen says that the sub-agent's own calls can stand for it: they are recorded, and it has no effect of its own.
	mayOpen bool
}

func newTool(name string, declared benchmark.Tool) *tool {
	t := &tool{Tool: declared, name: name, recordedName: name, parameters: parameters{}, words: Words(unqualified(name)), prose: map[string]bool{}}
	verb := kindOfVerb(t.words)
	if t.Kind == "" {
		// An unknown verb is a write, which is checked and never repeated.
		t.Kind = benchmark.Write
		if verb == benchmark.Read || (verb != benchmark.Write && strings.HasSuffix(strings.ToLower(name), "retriever")) {
			t.Kind = benchmark.Read
		}
	}
	t.writes = t.Kind == benchmark.Write || t.Kind == benchmark.NeverFakeable || t.Kind == benchmark.Agent ||
		(t.Kind == benchmark.Live && verb == benchmark.Write)
	return t
}

// KindOf is the kind that a run gives to a tool.
func KindOf(name string, manifest *benchmark.Manifest) benchmark.ToolKind {
	names := manifest.Names(name)
	return newTool(names[len(names)-1], manifest.Tools[names[0]]).Kind
}

// Writes reports whether a call to a tool changes something.
func Writes(name string, manifest *benchmark.Manifest) bool {
	return recordedTool(manifest, manifest.Names(name), nil).writes
}

// StepWrites is Writes for a recorded call, which may show more than its tool's name does.
func StepWrites(step benchmark.Step, manifest *benchmark.Manifest) bool {
	switch kind := manifest.Tools[manifest.Names(step.Tool)[0]].Kind; {
	case step.Kind == benchmark.StepProvider || (step.Retriever && kind == ""):
		return false
	case step.SubAgent != nil && kind == benchmark.Agent:
		return slices.ContainsFunc(step.SubAgent.Steps, func(inner benchmark.Step) bool {
			return inner.Kind == benchmark.StepTool && StepWrites(inner, manifest)
		})
	}
	return Writes(step.Tool, manifest)
}

// RunsLive reports whether the user's own function answers a tool.
func RunsLive(name string, manifest *benchmark.Manifest) bool {
	return newTool(name, manifest.Tools[name]).runsLive()
}

// runsLive is the one place that lets a user's function run, but for a sub-agent whose own tools are held.
func (t *tool) runsLive() bool {
	return t.Kind == benchmark.Live || t.Kind == benchmark.HandOff || (t.Kind == benchmark.Retrieval && t.Index != nil && t.Index.Snapshot != "")
}

func (t *tool) isUnscored() bool {
	return t.Kind == benchmark.Retrieval && !t.runsLive()
}

// speaksOf reports whether the tool's name holds a noun, singular or plural.
func (t *tool) speaksOf(noun string) bool {
	return strings.Contains(strings.Join(t.words, ""), strings.TrimSuffix(foldKey(noun), "s"))
}

// unqualified drops a server or namespace, as in mcp__github__create_issue.
func unqualified(name string) string {
	if at := strings.LastIndex(name, "__"); at >= 0 && at+2 < len(name) {
		name = name[at+2:]
	}
	return name[strings.LastIndexAny(name, "./:")+1:]
}

// Words splits camelCase, snake_case and kebab-case into lower-case words.
func Words(name string) []string {
	var spaced []rune
	runes := []rune(name)
	for i, r := range runes {
		endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1])
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || endsAcronym) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, unicode.ToLower(r))
	}
	return strings.FieldsFunc(string(spaced), isSeparator)
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// foldKey makes orderId, order_id and Order-ID one key.
func foldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	readVerbs = wordSet(`analyse analyze browse calculate check classify compare compute convert count describe
		estimate explain extract fetch filter find get glob grep has inspect is list load locate look lookup parse peek
		poll preview query read recommend retrieve scan search select show suggest summarise summarize think track
		translate validate verify view`)
	writeVerbs = wordSet(`accept activate add append apply approve archive assign attach ban block book buy cancel
		change charge checkout clear close commit complete confirm copy create deactivate delete deploy destroy disable
		drop edit enable erase escalate exchange exec execute grant import insert invite issue lock make mark merge
		modify move notify patch pay place post publish purchase purge push put rebuild record redeem refresh refund
		register reject remove rename replace reply reschedule reserve reset restart restore return revoke run save
		schedule send set ship start stop store submit subscribe sync transfer trigger unlock unsubscribe update upload
		upsert wipe withdraw write`)
)

// kindOfVerb reads a name's leading verb, or gives "" if it has none.
func kindOfVerb(words []string) benchmark.ToolKind {
	// A name may start with its server, as in slack_get_messages and
	// mcp_slack_get_messages.
	prefix := 1
	if len(words) > 0 && words[0] == "mcp" {
		prefix = 3
	}
	at := slices.IndexFunc(words, IsVerb)
	if at < 0 || at > prefix {
		return ""
	}
	if writeVerbs[words[at]] || alsoWrites(words[at:]) {
		return benchmark.Write
	}
	return benchmark.Read
}

// alsoWrites finds the write in get_or_create_user and check_in_passenger.
func alsoWrites(words []string) bool {
	if len(words) > 1 && words[0] == "check" && (words[1] == "in" || words[1] == "out") {
		return true
	}
	for i := 2; i < len(words); i++ {
		if (words[i-1] == "or" || words[i-1] == "and") && writeVerbs[words[i]] {
			return true
		}
	}
	return false
}

// IsVerb reports whether a lower-case word says what a tool does.
func IsVerb(word string) bool {
	return readVerbs[word] || writeVerbs[word]
}
