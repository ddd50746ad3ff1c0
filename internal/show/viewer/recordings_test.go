package viewer

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// spokenTurn is the last turn of a conversation in which the user and the assistant speak in turn.
func spokenTurn(t testing.TB, said []string, tools ...string) benchmark.Recording {
	var messages []benchmark.Message
	for i, words := range said {
		role := []string{benchmark.RoleUser, benchmark.RoleAssistant}[i%2]
		messages = append(messages, benchmark.Message{Role: role, Content: benchmark.Content{{Type: benchmark.PartText, Text: words}}})
	}
	prefix, err := benchmark.EncodeMessages(messages[:len(said)-1])
	require.NoError(t, err)
	turn := benchmark.Recording{Labels: benchmark.Labels{Workflow: "support"}, Conversation: said[0], Turn: len(said) / 2, Messages: prefix}
	for _, tool := range tools {
		turn.Steps = append(turn.Steps, benchmark.Step{Kind: benchmark.StepTool, Tool: tool, Result: []byte(`"ok"`)})
	}
	turn.Steps = append(turn.Steps, benchmark.Step{Kind: benchmark.StepModel, Response: &messages[len(said)-1]})
	return turn
}

func (f *fixture) keep(turn benchmark.Recording) string {
	sealed, err := benchmark.Seal(turn)
	require.NoError(f.t, err)
	_, err = f.db.AddRecordings(f.t.Context(), []*benchmark.Sealed{sealed})
	require.NoError(f.t, err)
	return sealed.ID
}

func (f *fixture) said(request, answer string, tools ...string) string {
	return f.keep(spokenTurn(f.t, []string{request, answer}, tools...))
}

var listedTurn = regexp.MustCompile(`class="row-link" id="(\w+)"`)

func (f *fixture) listed(query string) (ids []string) {
	f.t.Helper()
	for _, found := range listedTurn.FindAllStringSubmatch(f.html("/recordings?"+query), -1) {
		ids = append(ids, found[1])
	}
	return ids
}

// linkNamed is the address of the first link that starts with these words.
func (f *fixture) linkNamed(path, words string) string {
	f.t.Helper()
	found := regexp.MustCompile(`href="([^"]*)"[^>]*>(<\w+>)?` + regexp.QuoteMeta(words)).FindStringSubmatch(f.html(path))
	require.NotNil(f.t, found, "%s has no link %q", path, words)
	return html.UnescapeString(found[1])
}

// pinTurns sends the form, and returns the address of the page that follows.
func (f *fixture) pinTurns(query string, form url.Values) string {
	f.t.Helper()
	response := f.send(http.MethodPost, "/recordings/pin?"+query, form)
	require.Equal(f.t, http.StatusSeeOther, response.Code, textOf(response.Body.String()))
	return response.Header().Get("Location")
}

func (f *fixture) pinnedRoles() map[string]benchmark.Role {
	lockfile, err := benchmark.LoadLockfile(f.Project.Root)
	require.NoError(f.t, err)
	roles := map[string]benchmark.Role{}
	for _, c := range lockfile.Cases {
		roles[c.ID] = c.Role
	}
	return roles
}

func TestTurnsAreSearchedFilteredAndGrouped(t *testing.T) {
	f := newFixture(t)
	assert.Contains(t, f.text("/recordings"), "No recordings yet")
	assert.Contains(t, f.text("/recordings"), "benchcol record")

	first, second := f.said("Cancel order 17", "Done", "lookup", "cancel"), f.said("cancel order 52!", "Let me see. It was a lamp", "lookup", "cancel")
	broken := spokenTurn(t, []string{"Stop it " + markup, "Done"}, "lookup", "cancel")
	broken.Labels, broken.Steps[0].Result = benchmark.Labels{Workflow: markup, Environment: "staging"}, nil
	third := f.keep(broken)

	assert.Equal(t, []string{third, second, first}, f.listed("page=9"))
	assert.Contains(t, f.text("/recordings"), "Stop it "+markup+" lookup cancel turn 1 "+markup+" staging incomplete")
	assert.NotContains(t, f.html("/recordings?q="+url.QueryEscape(markup)+"&tool="+url.QueryEscape(markup)), "<b>")
	assert.Equal(t, []string{second, first}, f.listed("q=ORDER&tool=cancel&workflow=support"))
	assert.Equal(t, []string{third}, f.listed("environment=staging"))
	assert.Equal(t, []string{third}, f.listed("state=incomplete"))
	assert.Empty(t, f.listed("state=pinned"))
	assert.Contains(t, f.text("/recordings?q=lamp"), "cancel order 52! assistant …It was a lamp")

	assert.Equal(t, []string{second, third}, f.listed("group=likeness"))
	assert.Equal(t, []string{third}, f.listed("group=path"))
	_, members, _ := strings.Cut(f.linkNamed("/recordings?group=likeness&q=order", "2 turns"), "?")
	assert.Equal(t, []string{second, first}, f.listed(members))
	assert.Contains(t, members, "q=order")
}

func TestAnEmptyListSaysWhy(t *testing.T) {
	f := newFixture(t)
	id := f.said("Cancel order 17", "Done", "lookup")
	for query, want := range map[string]string{
		"workflow=supp":                 "No recording has the workflow “supp” These exist: support",
		"tool=%00%ff":                   "These exist: lookup",
		"version=1":                     "None has a version at all",
		"q=%25":                         "needs a letter or a digit",
		"q=" + strings.Repeat("a", 201): "at most 200 characters",
		"q=Lookup":                      "Filter by the tool lookup",
		"q=" + id:                       "Open the recording " + id,
		"q=lamp&tool=lookup":            "Search with no filter",
		"state=other":                   "is pinned, unpinned or incomplete",
		"likeness=none":                 "No turn matches",
	} {
		assert.Contains(t, f.text("/recordings?"+query), want, query)
	}
	assert.Equal(t, "/recordings?q=order&workflow=support", f.linkNamed("/recordings?q=order&workflow=supp", "support"))
}

func TestAConversationIsSteppedThroughAndTheListIsKept(t *testing.T) {
	f := newFixture(t)
	for i := range rowsPerPage {
		f.said(fmt.Sprint("Lamp ", i), "Sorry")
	}
	said := []string{"My lamp broke", "Which order?", "B-7", "Refunded"}
	first, second := f.keep(spokenTurn(t, said[:2])), f.keep(spokenTurn(t, said))
	assert.Equal(t, "?page=2&q=lamp#page", f.linkNamed("/recordings?q=lamp&pin=old", "Next"))

	next := f.linkNamed("/recordings/"+first+"?page=2&q=lamp", "Next turn")
	assert.Equal(t, "/recordings/"+second+"?page=2&q=lamp", next)
	assert.NotContains(t, f.text(next), "Next turn")
	assert.Contains(t, f.linkNamed(next, "Previous turn"), first)
	assert.Contains(t, f.html(next), `href="/recordings?page=2&amp;q=lamp"`)
	_, turns, _ := strings.Cut(f.linkNamed(next, "All turns"), "?")
	assert.Equal(t, []string{second, first}, f.listed(turns))
}

func TestEachStepIsOnThePageThatItsAddressNames(t *testing.T) {
	f := newFixture(t)
	turn := spokenTurn(t, []string{"Go", "Done"}, strings.Fields(strings.Repeat("call ", rowsPerPage))...)
	turn.Steps[0].SubAgent = &benchmark.SubAgent{Steps: spokenTurn(t, []string{"Go", "Done"}, "inner").Steps}
	id := f.keep(turn)
	for _, s := range turn.AllSteps() {
		path, anchor, _ := strings.Cut(stepPath(id, s.Index), "#")
		assert.Contains(t, f.html(path), `id="`+anchor+`"`)
	}
}

func TestPinningAddsToTheVersionAndShrinksWhatIsNotCovered(t *testing.T) {
	f := newFixture(t)
	cancel, similar, refund := f.said("Cancel 17", "Done", "cancel"), f.said("Cancel 18", "Done", "cancel"), f.said("Refund me", "Done", "lookup", "refund")
	assert.Contains(t, f.text("/recordings"), "Tools cancel 2 ")
	assert.Contains(t, f.text(f.pinTurns("", nil)), "No turn was selected")
	assert.NoFileExists(t, filepath.Join(f.Project.Root, benchmark.LockfileName))

	next := f.pinTurns("q=cancel", url.Values{"case": {cancel}, "role": {"blocking"}})
	assert.Equal(t, next, f.pinTurns("q=cancel", url.Values{"case": {cancel}, "role": {"blocking"}}), "a double click")
	assert.Contains(t, next, "q=cancel")
	assert.Equal(t, []string{cancel}, f.listed("state=pinned"))
	assert.Equal(t, []string{similar}, f.listed("state=unpinned&q=cancel"))
	assert.Regexp(t, `Pinned 1 new case .* git add \S*otis-benchmark.lock.json .* Cancel 17 cancel turn 1 support pinned`, f.text(next))
	assert.Regexp(t, `Tools (lookup 1 refund 1|refund 1 lookup 1) Kinds of request Refund me 1 Series of tools lookup → refund 1 Before`, f.text(next))
	assert.Contains(t, f.text("/recordings?group=likeness"), "2 turns a similar one is pinned")

	later := f.text(f.pinTurns("", url.Values{"case": {cancel, refund}, "role": {"tracking"}}))
	assert.Contains(t, later, "has 2 cases. It keeps every earlier one.")
	assert.Contains(t, later, "Every tool is covered. Kinds of request Every kind is covered.")
	assert.Equal(t, map[string]benchmark.Role{cancel: benchmark.Blocking, refund: benchmark.Tracking}, f.pinnedRoles())
	assert.NotContains(t, f.text(next), "Pinned 1 new case", "that news is stale")

	refused := f.pinTurns("", url.Values{"case": {similar, "rec_0123456789abcdef"}})
	assert.Contains(t, f.text(refused), "Nothing was pinned recording rec_0123456789abcdef: not found")
	assert.Regexp(t, similar+`" checked`, f.html(refused))
	for _, form := range []url.Values{{"case": {"--retire"}}, {"case": {similar}, "role": {"other"}}} {
		assert.Equal(t, http.StatusBadRequest, f.send(http.MethodPost, "/recordings/pin", form).Code)
	}
	for _, header := range [][]string{{"Origin", "https://other.example"}, {"Sec-Fetch-Site", "cross-site"}, {"Host", "rebound.example"}} {
		assert.Equal(t, http.StatusForbidden, f.send(http.MethodPost, "/recordings/pin", url.Values{"case": {similar}}, header...).Code)
	}
	f.Project.Artifact = "run.age"
	assert.NotContains(t, f.html("/recordings"), "checkbox")
	assert.Equal(t, http.StatusConflict, f.send(http.MethodPost, "/recordings/pin", url.Values{"case": {similar}}).Code)
	assert.Len(t, f.pinnedRoles(), 2)
}

func TestTheTeamServerGivesTheCommandForASelection(t *testing.T) {
	f := newFixture(t)
	id, root := f.said("Cancel 17", "Done", "cancel"), f.Project.Root
	f.Project = nil
	for _, path := range []string{"/recordings", "/recordings/" + id} {
		form := f.html(path + "?q=cancel")
		assert.NotContains(t, form, `method="post"`, "a reader's key sends no POST")
		assert.Regexp(t, `(?s)name="pin" value="proposed".*name="q" value="cancel"`, form)
	}
	assert.Equal(t, http.StatusConflict, f.send(http.MethodPost, "/recordings/pin", url.Values{"case": {id}}).Code)
	next := "/recordings?pin=proposed&q=cancel&role=tracking&case=" + id
	assert.Contains(t, f.text(next), "benchcol pin --add --case "+id+" --role tracking")
	assert.Regexp(t, id+`" checked`, f.html(next))
	assert.NoFileExists(t, filepath.Join(root, benchmark.LockfileName))
	assert.NotContains(t, f.text("/recordings?pin=proposed&case=$(reboot)"), "reboot")
}

func TestAMergeConflictIsNamedAndNotOverwritten(t *testing.T) {
	f := newFixture(t)
	id, lockfile := f.said("Cancel 17", "Done", "cancel"), filepath.Join(f.Project.Root, benchmark.LockfileName)
	require.NoError(t, os.WriteFile(lockfile, []byte("<<<<<<< HEAD\n"), 0o600))
	assert.Equal(t, []string{id}, f.listed("q=cancel"))
	assert.Contains(t, f.text("/recordings"), "The lockfile cannot be read")
	assert.Empty(t, f.listed("state=unpinned"))
	assert.NotContains(t, f.html("/recordings")+f.html("/recordings/"+id), "/recordings/pin?")
	assert.Contains(t, f.text(f.pinTurns("", url.Values{"case": {id}})), "Nothing was pinned")
	kept, err := os.ReadFile(lockfile)
	require.NoError(t, err)
	assert.Equal(t, "<<<<<<< HEAD\n", string(kept))
}

func TestAFreshCloneListsTheBundle(t *testing.T) {
	t.Setenv("BENCHCOL_BUNDLE_KEY", "a key that is long enough for the test")
	origin, clone := newFixture(t), newFixture(t)
	id := origin.said("Cancel 17", "Done", "cancel")
	assert.Contains(t, origin.text(origin.pinTurns("", url.Values{"case": {id}})), "Commit otis-benchmark.lock.json, otis-benchmark.bundle.age")
	for _, name := range []string{benchmark.LockfileName, "otis-benchmark.bundle.age"} {
		require.NoError(t, os.Link(filepath.Join(origin.Project.Root, name), filepath.Join(clone.Project.Root, name)))
	}

	t.Setenv("BENCHCOL_BUNDLE_KEY", "")
	assert.Contains(t, clone.text("/recordings"), "This store lacks 1 pinned case")
	assert.Contains(t, origin.text(origin.pinTurns("", url.Values{"case": {origin.said("Hi", "Hello")}})), "bring the bundle up to date")

	t.Setenv("BENCHCOL_BUNDLE_KEY", "a key that is long enough for the test")
	assert.Equal(t, []string{id}, clone.listed("q=cancel"))
	assert.Contains(t, clone.text("/recordings/"+id), "Recording pinned")
	fresh := clone.said("Cancel 18", "Done", "cancel", "notify")
	assert.Equal(t, []string{fresh}, clone.listed(""))
	assert.Equal(t, []string{id}, clone.listed("in=bundle"))
	assert.Contains(t, clone.text("/recordings"), "Tools notify 1 Kinds")
	clone.pinTurns("", url.Values{"case": {fresh}})
	assert.Len(t, clone.pinnedRoles(), 2)
}

func TestWhatLooksPersonalIsShownUntilItIsErased(t *testing.T) {
	f := newFixture(t)
	turn := spokenTurn(t, []string{"Tell Zbigniew and Quillon at ada@example.org", "Done"})
	turn.Redaction.Surrogates = []string{"Quillon"}
	id := f.keep(turn)
	f.pinTurns("", url.Values{"case": {id, f.said("Ask Wojciech", "Done")}})
	for _, path := range []string{f.linkNamed("/recordings?q=tell", "what still looks personal"), "/recordings/" + id} {
		shown, _, _ := strings.Cut(f.text(path), "What the agent was given")
		assert.Regexp(t, "Zbigniew.* ada@example.org", shown)
		assert.NotRegexp(t, "Quillon|Wojciech", shown)
	}

	assert.Contains(t, f.html("/recordings?q=wojciech"), `title="Wojciech">may be personal`)
	invented := spokenTurn(t, []string{"Quiero dos lamps de Quillon. ¿Dónde?", "Done"})
	invented.Redaction.Surrogates = turn.Redaction.Surrogates
	f.keep(invented)
	assert.NotContains(t, f.text("/recordings?q=lamps"), "may be personal")

	successor, err := benchmark.Seal(spokenTurn(t, []string{"Tell them", "Done"}))
	require.NoError(t, err)
	_, err = f.db.Replace(t.Context(), map[string]*benchmark.Sealed{id: successor})
	require.NoError(t, err)
	assert.Contains(t, f.text("/recordings/personal?q=tell"), "Nothing looks personal")
	assert.Contains(t, f.text("/recordings"), "A value was erased from 1 pinned case")
	gone := f.send(http.MethodGet, "/recordings/"+id, nil)
	assert.Equal(t, http.StatusNotFound, gone.Code)
	assert.Contains(t, gone.Body.String(), `href="/recordings/`+successor.ID)
	assert.Contains(t, f.text(f.pinTurns("", url.Values{"case": {id}})), store.ErrErased.Error())
	assert.Contains(t, f.text(f.pinTurns("", url.Values{"case": {successor.ID}})), "It leaves out 1 earlier case, erased or no longer authored: "+id)
}
