package benchmark

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/textfile"
)

// ChecksFileName is the name of the users' checks in the repository root.
const ChecksFileName = "otis-benchmark.checks.json"

const (
	checksFileVersion = 1
	maxChecksFileSize = 32 << 20
	maxUserChecks     = 10_000
	maxJudges         = 20
)

// ChecksFile is what a team expects beyond the recordings. `pin` never touches it.
type ChecksFile struct {
	Schema        string               `json:"$schema,omitzero"`
	ChecksVersion int                  `json:"checksVersion"`
	StrictReads   bool                 `json:"strictReads,omitzero" jsonschema:"Fails a case that does not read the same entities as its recording."`
	Drift         []string             `json:"drift,omitempty" jsonschema:"Answer expectations that are only reported, such as answer:topic or answer:field:score."`
	Checks        []UserCheck          `json:"checks,omitempty"`
	Judges        []Judge              `json:"judges,omitempty" jsonschema:"Yes-or-no questions for a model."`
	Cases         map[string]CaseNotes `json:"cases,omitempty"`
}

// CaseNotes is what the team has said of one case.
type CaseNotes struct {
	Label    Label       `json:"label,omitzero" jsonschema:"Whether the case has one right way to be handled."`
	Accepted *Acceptance `json:"accepted,omitzero" jsonschema:"An intended change, as benchcol accept writes it."`
}

// Label says whether a case has one right way to be handled.
type Label string

// The labels of a case.
const (
	LabelConsistent Label = "consistent"
	LabelMayVary    Label = "may_vary"
)

// Acceptance is an intended change, as `accept` writes it.
type Acceptance struct {
	Reason  string   `json:"reason"`
	Run     string   `json:"run,omitzero"`
	Changes []string `json:"changes,omitempty" jsonschema:"What the digests stand for, for a reviewer. Grading does not read it."`
	Expect  *Checks  `json:"expect,omitzero" jsonschema:"Takes the place of the checks derived from the recording."`
	Waive   []string `json:"waive,omitempty" jsonschema:"The names of the checks that do not apply to the case."`
}

// LoadChecksFile reads the checks in root. A missing file has none.
func LoadChecksFile(root string) (*ChecksFile, error) {
	path := filepath.Join(root, ChecksFileName)
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return NewChecksFile(), nil
	}
	if err != nil {
		return nil, err
	}
	file, err := ParseChecksFile(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// NewChecksFile returns a file with no checks.
func NewChecksFile() *ChecksFile { return &ChecksFile{ChecksVersion: checksFileVersion} }

// ParseChecksFile reads strictly, since a check that was passed over is a false pass.
func ParseChecksFile(data []byte) (*ChecksFile, error) {
	if len(data) > maxChecksFileSize {
		return nil, fmt.Errorf("the file is larger than %d MiB", maxChecksFileSize>>20)
	}
	if err := checkVersion(data, "checksVersion", checksFileVersion); err != nil {
		return nil, err
	}
	var file ChecksFile
	if err := decodeStrict(data, &file); err != nil {
		return nil, err
	}
	for i, judge := range file.Judges {
		file.Judges[i].Name = cmp.Or(judge.Name, judge.Use)
	}
	if err := file.validate(); err != nil {
		return nil, err
	}
	return &file, nil
}

// Encode gives the file's text. Files that say the same give the same bytes.
func (f *ChecksFile) Encode() ([]byte, error) {
	data, err := json.Marshal(f, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// Save writes the file into root.
func (f *ChecksFile) Save(root string) error {
	data, err := f.Encode()
	if err != nil {
		return err
	}
	return textfile.Write(filepath.Join(root, ChecksFileName), data, 0o644)
}

// SetAccepted replaces a case's accepted change. One that changes nothing removes it.
func (f *ChecksFile) SetAccepted(caseID string, accepted *Acceptance) {
	if f.Cases == nil {
		f.Cases = map[string]CaseNotes{}
	}
	notes := CaseNotes{Label: f.Cases[caseID].Label}
	if accepted.Expect != nil || len(accepted.Waive) > 0 {
		notes.Accepted = accepted
	}
	if f.Cases[caseID] = notes; notes == (CaseNotes{}) {
		delete(f.Cases, caseID)
	}
}

// Slips names what the file says to no effect. The lockfile or the manifest may be nil.
func (f *ChecksFile) Slips(lockfile *Lockfile, manifest *Manifest) (slips []string) {
	if lockfile != nil {
		slips = f.idle(lockfile.Cases)
	}
	if manifest != nil {
		slips = append(slips, f.undeclared(manifest)...)
	}
	for i, slip := range slips {
		slips[i] = ChecksFileName + ": " + slip
	}
	return slips
}

// idle names what the file says of cases and strata that a version does not have.
func (f *ChecksFile) idle(cases []Case) []string {
	var idle []string
	for _, check := range f.Checks {
		if !slices.ContainsFunc(cases, check.Selects) {
			idle = append(idle, fmt.Sprintf("check %q selects no pinned case", check.Name))
		}
	}
	for _, judge := range f.Judges {
		if !slices.ContainsFunc(cases, judge.Selects) {
			idle = append(idle, fmt.Sprintf("judge %q selects no pinned case", judge.Name))
		}
	}
	unpinned := maps.Clone(f.Cases)
	for _, c := range cases {
		delete(unpinned, c.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(unpinned)) {
		idle = append(idle, fmt.Sprintf("case %s is not pinned", id))
	}
	return idle
}

// undeclared names the end-state rules whose entity type the manifest lacks.
func (f *ChecksFile) undeclared(manifest *Manifest) []string {
	declared := map[string]bool{}
	for _, tool := range manifest.Tools {
		for _, entity := range tool.Entities {
			declared[entity.Type] = true
		}
	}
	var undeclared []string
	for _, check := range f.Checks {
		if check.EndState != nil && !declared[check.EndState.Type] {
			undeclared = append(undeclared, fmt.Sprintf("check %q has the entity type %q, which no tool of the manifest declares", check.Name, check.EndState.Type))
		}
	}
	return undeclared
}

var caseIDPattern = regexp.MustCompile(`^rec_[0-9a-f]{16}$`)

var answerExpectation = regexp.MustCompile(`^answer:(?:topic|figures|states|claims|grounded|prompt|outcome|field:.+)$`)

func (f *ChecksFile) validate() error {
	switch {
	case f.ChecksVersion != checksFileVersion:
		return fmt.Errorf("checksVersion must be %d", checksFileVersion)
	case len(f.Checks) > maxUserChecks:
		return fmt.Errorf("there are %d checks, and the limit is %d", len(f.Checks), maxUserChecks)
	case len(f.Judges) > maxJudges:
		return fmt.Errorf("there are %d judges, and the limit is %d", len(f.Judges), maxJudges)
	}
	var errs []error
	named := map[string]bool{}
	claim := func(path, name string) {
		if isBlank(name) {
			errs = append(errs, fmt.Errorf(`%s needs a "name"`, path))
		} else if named[name] {
			errs = append(errs, fmt.Errorf("%s.name: %q is used twice", path, name))
		}
		named[name] = true
	}
	for i, check := range f.Checks {
		path := fmt.Sprintf("checks.%d", i)
		claim(path, check.Name)
		errs = append(errs, check.validate(path))
	}
	for i, id := range f.Drift {
		if !answerExpectation.MatchString(id) {
			errs = append(errs, fmt.Errorf("drift.%d is %q, and must be answer:field:NAME, or answer: and one of topic, figures, states, claims, grounded, prompt and outcome", i, id))
		}
	}
	for i, judge := range f.Judges {
		path := fmt.Sprintf("judges.%d", i)
		claim(path, judge.Name)
		errs = append(errs, judge.validate(path))
	}
	for _, id := range slices.Sorted(maps.Keys(f.Cases)) {
		errs = append(errs, validateCaseID("cases", id), f.Cases[id].validate("cases."+id))
	}
	return errors.Join(errs...)
}

func (n CaseNotes) validate(path string) error {
	switch accepted := n.Accepted; {
	case accepted == nil:
	case isBlank(accepted.Reason):
		return fmt.Errorf(`%s.accepted needs a "reason"`, path)
	case accepted.Expect != nil && accepted.Expect.Version != ChecksVersion:
		return fmt.Errorf("%s.accepted.expect.version must be %d; remove the entry and accept the case again", path, ChecksVersion)
	}
	return oneOf(path+".label", n.Label, LabelConsistent, LabelMayVary)
}

func validateCaseID(path, id string) error {
	if !caseIDPattern.MatchString(id) {
		return fmt.Errorf("%s has %q, which is not a case id such as rec_0123456789abcdef", path, id)
	}
	return nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
