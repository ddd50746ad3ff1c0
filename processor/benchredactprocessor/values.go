package benchredactprocessor

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/xpdata"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// value visits a value of any type. A number in which something is found becomes a string.
func (v *visitor) value(value pcommon.Value, key redact.Key, depth int) {
	switch value.Type() {
	case pcommon.ValueTypeStr:
		v.scalar(value, value.Str(), key)
	case pcommon.ValueTypeInt:
		if n := value.Int(); n <= -minPersonalNumber || n >= minPersonalNumber || v.scope.Heeds(key) {
			v.scalar(value, strconv.FormatInt(n, 10), key)
		}
	case pcommon.ValueTypeDouble:
		if n := value.Double(); n <= -minPersonalNumber || n >= minPersonalNumber || v.scope.Heeds(key) {
			v.scalar(value, strconv.FormatFloat(n, 'f', -1, 64), key)
		}
	case pcommon.ValueTypeBytes:
		v.bytes(value.Bytes(), key)
	case pcommon.ValueTypeMap, pcommon.ValueTypeSlice:
		v.container(value, key, depth)
	}
}

func (v *visitor) container(value pcommon.Value, key redact.Key, depth int) {
	switch {
	case depth == redact.MaxNesting:
		value.SetStr(redact.KindDepth.Marker())
		v.scope.Counts.Withheld[redact.KindDepth]++
		v.value(value, key, depth) // the second visit will meet the marker
	case value.Type() == pcommon.ValueTypeMap:
		v.members(value.Map(), key, depth+1)
	default:
		v.items(value.Slice(), key, depth+1)
	}
}

// minPersonalNumber is the least number that a detector could find without a key.
const minPersonalNumber = 1_000_000

func (v *visitor) scalar(value pcommon.Value, text string, key redact.Key) {
	if redacted := v.text(text, key); redacted != text {
		value.SetStr(redacted)
	}
}

// mediaSignatures start the formats in whose bytes any short shape occurs by chance.
var mediaSignatures = []string{"\x89PNG\r\n", "\xFF\xD8\xFF", "GIF87a", "GIF89a", "RIFF", "OggS\x00", "ID3\x03", "ID3\x04"}

func (v *visitor) bytes(data pcommon.ByteSlice, key redact.Key) {
	raw := data.AsRaw()
	if slices.ContainsFunc(mediaSignatures, func(signature string) bool { return bytes.HasPrefix(raw, []byte(signature)) }) &&
		len(raw) >= minMediaBytes && !key.IsNamed() {
		return
	}
	text := string(raw)
	if redacted := v.text(text, key); redacted != text {
		data.FromRaw([]byte(redacted))
	}
}

// minMediaBytes keeps a short text that happens to start like a media file from passing as one.
const minMediaBytes = 256

func (v *visitor) items(items pcommon.Slice, key redact.Key, depth int) {
	next := key
	for _, item := range items.All() {
		itemKey := next
		next = v.scope.AfterItem(key, item.Str())
		v.value(item, itemKey, depth)
	}
}

func (v *visitor) members(members pcommon.Map, parent redact.Key, depth int) {
	var siblings redact.Siblings
	for name, value := range members.All() {
		v.scope.Note(&siblings, parent, name, value.Str())
	}
	for name, value := range members.All() {
		v.value(value, siblings.Refine(v.scope.Child(parent, name)), depth)
	}
	v.names(members, parent.Unnamed())
}

// names visits the keys of a map. They cannot be changed in place, so a map
// with a finding in one is built anew, in the same order.
func (v *visitor) names(members pcommon.Map, key redact.Key) {
	var renamed map[int]string
	index := 0
	for name := range members.All() {
		nameKey := key
		if strings.HasPrefix(name, benchspan.Prefix) {
			nameKey = redact.Key{Key: detect.EvidenceKey()}
		}
		if v.scope.Passes(name, v.reading) {
			index++
			continue
		}
		if redacted := v.text(name, nameKey); redacted != name {
			if renamed == nil {
				renamed = map[int]string{}
			}
			renamed[index] = string(redact.AppendMemberSuffix([]byte(redacted), index))
		}
		index++
	}
	if renamed == nil {
		return
	}
	var rebuilt xpdata.MapBuilder // PutEmpty would search the map for each key
	rebuilt.EnsureCapacity(members.Len())
	index = 0
	for name, value := range members.All() {
		if redacted, ok := renamed[index]; ok {
			name = redacted
		}
		value.MoveTo(rebuilt.AppendEmpty(name))
		index++
	}
	rebuilt.UnsafeIntoMap(members)
}

// withhold replaces a value of any type by a string that holds only its surrogates.
func (v *visitor) withhold(value pcommon.Value, key redact.Key) {
	text := value.AsString()
	if value.Type() == pcommon.ValueTypeBytes {
		text = string(value.Bytes().AsRaw())
	} else if text == "" && value.Type() != pcommon.ValueTypeStr && value.Type() != pcommon.ValueTypeEmpty {
		text = redact.KindContent.Marker() // it has no JSON form, as with a NaN inside
	}
	if withheld := v.content(text, key); !v.reading && text != "" {
		value.SetStr(withheld)
	}
}
