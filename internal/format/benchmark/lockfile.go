package benchmark

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/textfile"
)

// LockfileName is the lockfile's name in the repository root.
const LockfileName = "otis-benchmark.lock.json"

const lockfileVersion = 1

// Role says whether a case's failure fails the gate.
type Role string

// The roles of a case.
const (
	Blocking Role = "blocking"
	Tracking Role = "tracking"
)

// Lockfile pins a version of the benchmark. It holds no case text.
type Lockfile struct {
	LockfileVersion int     `json:"lockfileVersion"`
	Benchmark       Version `json:"benchmark"`
	Cases           []Case  `json:"cases"`
	// Retired are the ids that were taken out by hand, and that pin must not
	// bring back. They are no part of the version.
	Retired []string `json:"retired,omitzero"`
}

// Version names a set of cases by their content.
type Version struct {
	VersionID string `json:"versionId"`
	// Authored is the hash of the authored cases and fixtures, if there are any.
	Authored string `json:"authored,omitzero"`
}

// Case is a recording's place in a version. It has the recording's id.
type Case struct {
	ID           string  `json:"id"`
	Hash         string  `json:"hash"`
	Conversation string  `json:"conversation"`
	Stratum      string  `json:"stratum"`
	Role         Role    `json:"role"`
	Weight       float64 `json:"weight"`
	// Smoke puts the case in the subset that a pull request runs.
	Smoke bool `json:"smoke,omitzero"`
	// Authored marks a case that was written by hand and not recorded.
	Authored bool `json:"authored,omitzero"`
}

const (
	maxWeight  = 1000
	maxStratum = 100
)

// CheckWeight checks the setting at path.
func CheckWeight(path string, weight float64) error {
	if weight > 0 && weight <= maxWeight {
		return nil
	}
	return fmt.Errorf("%s is %v, and must be above 0 and at most %d", path, weight, maxWeight)
}

// CheckStratum checks the setting at path.
func CheckStratum(path, stratum string) error {
	if !utf8.ValidString(stratum) || utf8.RuneCountInString(stratum) > maxStratum {
		return fmt.Errorf("%s must be text of at most %d characters", path, maxStratum)
	}
	return nil
}

// NewLockfile makes the version that consists of cases and the authored file's hash,
// since a changed fixture changes results as a changed case does.
func NewLockfile(cases []Case, authored string) (*Lockfile, error) {
	encoded, err := json.Marshal(cases)
	if err != nil {
		return nil, err
	}
	version := Version{VersionID: ShortID("ver", Hash(append(encoded, authored...))), Authored: authored}
	return &Lockfile{LockfileVersion: lockfileVersion, Benchmark: version, Cases: cases}, nil
}

// SmokeCases returns the smoke subset. A version that marks none is its own.
func (l *Lockfile) SmokeCases() []Case {
	smoke := slices.DeleteFunc(slices.Clone(l.Cases), func(c Case) bool { return !c.Smoke })
	if len(smoke) == 0 {
		return l.Cases
	}
	return smoke
}

// SmokeGap returns the blocking cases whose places in the smoke subset tracking
// ones hold. A smoke run takes them too, since only they can fail the gate.
func (l *Lockfile) SmokeGap() (gap []Case) {
	places := 0
	for _, c := range l.Cases {
		switch {
		case c.Smoke && c.Role == Tracking:
			places++
		case !c.Smoke && c.Role == Blocking:
			gap = append(gap, c)
		}
	}
	return gap[:min(len(gap), places)]
}

// Encode gives the file's text, with one case a line so that it diffs well.
func (l *Lockfile) Encode() ([]byte, error) {
	version, err := oneLine(l.Benchmark)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"lockfileVersion\": %d,\n  \"benchmark\": %s", l.LockfileVersion, version)
	if err := errors.Join(writeList(&out, "cases", l.Cases), writeList(&out, "retired", l.Retired)); err != nil {
		return nil, err
	}
	out.WriteString("\n}\n")
	return out.Bytes(), nil
}

func oneLine(value any) ([]byte, error) {
	return json.Marshal(value, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
}

func writeList[T any](out *bytes.Buffer, key string, items []T) error {
	if len(items) == 0 {
		return nil
	}
	lines := make([][]byte, len(items))
	for i, item := range items {
		var err error
		if lines[i], err = oneLine(item); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, ",\n  %q: [\n    %s\n  ]", key, bytes.Join(lines, []byte(",\n    ")))
	return nil
}

// LoadLockfile reads the lockfile in root. A missing one is fs.ErrNotExist.
func LoadLockfile(root string) (*Lockfile, error) {
	path := filepath.Join(root, LockfileName)
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; `benchcol pin` writes it", path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	lockfile, err := ParseLockfile(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return lockfile, nil
}

// ParseLockfile reads a lockfile, and refuses one whose cases are not those
// that its version id was made of.
func ParseLockfile(data []byte) (*Lockfile, error) {
	if err := checkVersion(data, "lockfileVersion", lockfileVersion); err != nil {
		return nil, err
	}
	var lockfile Lockfile
	if err := decodeStrict(data, &lockfile); errors.Is(err, errMergeConflict) {
		return nil, fmt.Errorf("%w; take one side's lockfile and bundle whole, and pin the other side's cases again", err)
	} else if err != nil {
		return nil, err
	}
	if err := lockfile.validate(); err != nil {
		return nil, fmt.Errorf("%w; restore the file or run `benchcol pin` again", err)
	}
	return &lockfile, nil
}

var hashPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

func (l *Lockfile) validate() error {
	if l.LockfileVersion != lockfileVersion {
		return fmt.Errorf("lockfileVersion must be %d", lockfileVersion)
	}
	if len(l.Cases) == 0 {
		return errors.New("cases is empty")
	}
	seen := make(map[string]bool, len(l.Cases))
	for i, pinned := range l.Cases {
		switch {
		case !hashPattern.MatchString(pinned.Hash) || pinned.ID != ShortID("rec", pinned.Hash):
			return fmt.Errorf("cases.%d: the id and the hash do not belong together", i)
		case pinned.Role != Blocking && pinned.Role != Tracking:
			return fmt.Errorf("cases.%d.role is %q, and must be blocking or tracking", i, pinned.Role)
		case seen[pinned.ID]:
			return fmt.Errorf("cases.%d: %s is listed twice", i, pinned.ID)
		}
		seen[pinned.ID] = true
	}
	rebuilt, err := NewLockfile(l.Cases, l.Benchmark.Authored)
	if err != nil {
		return err
	}
	if rebuilt.Benchmark != l.Benchmark {
		return fmt.Errorf("the cases are not those of version %q, so the file was edited or merged by hand", l.Benchmark.VersionID)
	}
	return nil
}
