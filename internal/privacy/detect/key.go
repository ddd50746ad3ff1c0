package detect

import "strings"

// Key is what the keys above a value say about it. The zero value says nothing.
type Key struct {
	role  role
	flags keyFlags
	asked packedDialogue
}

type keyFlags uint8

const (
	evidence      keyFlags = 1 << iota // written by benchcol: only unmistakable shapes count
	inSchema                           // below a JSON Schema's "properties"
	documentation                      // a schema's description of a field
	cutShort                           // the text lost its end
	digests                            // hex digests, which may consist of digits alone
	speech                             // what someone said: a message's text
	named                              // there is a key at all
)

func (k Key) has(flags keyFlags) bool { return k.flags&flags != 0 }

// SchemaKey is the key of a tool's definition.
func SchemaKey() Key { return Key{flags: inSchema | documentation} }

// EvidenceKey is the key of the ids, tool names and sentences that grading reads.
func EvidenceKey() Key { return Key{flags: evidence} }

// DigestKey is EvidenceKey for a value that holds hex digests.
func DigestKey() Key { return Key{flags: evidence | digests} }

// CutShort returns the key for a text whose end is missing.
func (k Key) CutShort() Key {
	k.flags |= cutShort
	return k
}

// Unnamed returns the key for a text that stands beside k's value, such as a member's name.
func (k Key) Unnamed() Key { return Key{flags: k.flags &^ (cutShort | speech)} }

// MessageKey is the key of what someone said.
func MessageKey() Key { return Key{flags: speech} }

// IsMessage reports whether k's text is a turn of a conversation.
func (k Key) IsMessage() bool { return k.flags&(speech|evidence|documentation) == speech }

// After returns the key of a message that follows a dialogue.
func (k Key) After(d Dialogue) Key {
	k.asked = d.pack()
	return k
}

// Follows returns the dialogue that After was given.
func (k Key) Follows() Dialogue { return k.asked.unpack() }

// Bits returns a number that only equal keys share.
func (k Key) Bits() uint64 { return uint64(k.asked)<<16 | uint64(k.role)<<8 | uint64(k.flags) }

func (k Key) isNamed() bool { return k.has(named) }

// IsEvidence reports whether k is below EvidenceKey.
func (k Key) IsEvidence() bool { return k.has(evidence) }

// IsProse reports whether a name below k can be a person's.
func (k Key) IsProse() bool { return !k.has(evidence | documentation) }

// IsSensitive reports whether k says that its value is personal or secret.
func (k Key) IsSensitive() bool { return k.role.kind() != "" && k.role != roleUserID }

// IsBareName reports whether k is a "name" that could be a thing's or a person's.
func (k Key) IsBareName() bool { return k.role == roleBareName }

// ShowsName reports whether k's value may be a person's name, if it looks like one.
func (k Key) ShowsName() bool {
	return k.role == rolePerson || k.role == roleParty || k.role == roleBareName
}

// IsValue reports whether k is the "value" of a name and value pair.
func (k Key) IsValue() bool { return k.role == roleValue }

// ShowsPerson reports whether an object with this key describes a person.
func (k Key) ShowsPerson() bool {
	switch k.role {
	case roleEmail, rolePhone, roleBirthDate, roleNationalID, roleName:
		return true
	}
	return false
}

// OfPerson returns the key of a bare name in an object that describes a person.
func (k Key) OfPerson() Key {
	k.role = roleParty
	return k
}

func (k Key) holdsIDs() bool { return k.role == roleID || k.has(digests) }

func child(parent Key, name string) Key {
	if strings.Contains(name, MarkerPrefix) {
		name = "" // the kind in a redacted name says nothing about the value
	}
	own, last := roleOf(name), name
	// In a dotted name such as customer.address.city, each part is the parent of the next.
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && !strings.Contains(name, " ") {
		last = name[dot+1:]
		parent = child(parent, name[:dot])
		if strings.Trim(last, "0123456789") == "" {
			return parent
		}
		if parent.role.kind() == Secret && roleOf(last) != roleValue {
			parent.role = roleNone // secret.manager.region is a namespace, not a secret's inside
		}
		if ofLast := roleOf(last); own.kind() == "" {
			own = ofLast
		}
	}
	key := parent.Unnamed()
	if w := wordAt(last, 0); parent.has(inSchema) && (at(last, 0) == '$' || w.end == len(last) && schemaKeywords.has(w)) {
		if parent.role != roleProperties {
			key.flags |= documentation
			return key
		}
	}
	if own == roleProperties {
		key.flags |= inSchema
	}
	key.role = own.under(parent.role)
	if key.flags |= named; own == roleSpeech || own == roleValue && parent.has(speech) {
		key.flags |= speech
	}
	return key
}

var schemaKeywords = newWordSet(`type title description format pattern enum example examples required nullable
	minLength maxLength minimum maximum minItems maxItems additionalProperties`)

// under returns the role that a member of role r has inside a value of role parent.
func (r role) under(parent role) role {
	switch {
	case r == roleNeutral:
		return roleNone
	case r == roleBareName && (parent == rolePerson || parent == roleName || parent == roleAddress),
		r == roleNamePart && (parent == roleBareName || parent == roleName || parent == rolePerson):
		return roleName
	case r == roleBareName && parent == roleParty:
		return roleParty
	case r == roleBareName && parent == roleThing:
		return roleThing
	case r == roleValue && parent.kind() != "":
		return parent
	case r.kind() != "" && (r != roleAddress || parent != roleAddress):
		return r
	case parent == roleCookie || (parent == roleSecret || parent == roleAPIKey) && r != roleBareName && r != roleID && r != roleProperties:
		return parent
	case r == roleID || r == roleProperties || r == roleVersion:
		return r
	case parent == roleAddress || parent == roleAddressPart:
		return roleAddressPart
	case parent == roleBirthDate:
		return parent
	case r == roleSpeech:
		return roleNone
	}
	return r
}

// Match returns the match that a whole value is by its key alone, provided
// that it looks the part: "phone": "unknown" is none.
func (k Key) Match(value string) (Match, bool) {
	if k.role == roleNone {
		return Match{}, false
	}
	return k.match(value)
}

func (k Key) match(value string) (Match, bool) {
	kind := k.role.kind()
	if k.ShowsName() {
		kind = Name
	}
	if kind == "" || kind != Secret && !k.IsProse() {
		return Match{}, false
	}
	trimmed := strings.TrimSpace(value)
	switch {
	case k.role == roleUsername && strings.Contains(trimmed, " ") && roleParty.fits(trimmed):
		kind = Name
	case k.role == roleName && !k.role.fits(trimmed) && isHandle(trimmed):
		kind = Username
	case !k.role.fits(trimmed):
		return Match{}, false
	}
	start := strings.Index(value, trimmed)
	return Match{start, start + len(trimmed), kind}, true
}

const maxPersonalValue = 256

// fits reports whether value is plausible for the role.
func (r role) fits(value string) bool {
	if !isSecret(value) || r.kind() != Secret && (len(value) > maxPersonalValue || strings.Contains(value, MarkerPrefix)) {
		return false
	}
	t := count(value)
	switch r {
	case roleToken:
		return len(value) >= 8 && t.letters() > 0 && roleAPIKey.fits(value) && !isProse(value)
	case roleAPIKey:
		last := value[strings.LastIndexByte(value, ' ')+1:]
		return t.spaces == 0 || len(last) >= longWord || authSchemes.has(wordAt(value, 0))
	case roleAuthorization:
		return len(value) >= 8 && !isProse(value)
	case rolePIN:
		return t.digits >= 3 && len(value) <= 10
	case roleEmail:
		return t.spaces == 0 && strings.Count(value, "@") == 1 && !strings.ContainsAny(value, "<:/")
	case rolePhone:
		return t.digits >= 6 && t.digits <= 20 && t.letters() <= 3 && !strings.Contains(value, ":")
	case roleCard:
		return t.digits >= minCardDigits && t.digits <= maxRunDigits && t.letters() == 0
	case roleUserID:
		w := wordAt(value, 0)
		return w.end == len(value) && spellsListedName(value, w)
	case roleUsername:
		return isHandle(value)
	case roleIBAN, roleBankAccount, roleNationalID, roleMemberID:
		return t.digits >= 4 && t.digits*4 >= len(value) && len(value) <= 48
	case roleBirthDate:
		return t.digits > 0 && len(value) <= 40
	case roleAddress:
		return t.spaces > 0 && t.letters()+t.other > 3 && !strings.ContainsAny(value, "@=") && !strings.Contains(value, "://") &&
			(t.digits > 0 || t.upper > 1 || t.other > 3)
	case roleName:
		return t.digits == 0 && t.spaces <= 6 && !strings.ContainsAny(value, "_{}<>=/\\") && !strings.Contains(value, "@") && !OnlyMarkers(value)
	case rolePerson, roleParty, roleBareName:
		return r.isFullName(value)
	}
	return true
}
