package scaffold

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

var (
	// idWords end the name of an id. One that ends in numberWords may be an id, as its values decide.
	idWords     = strings.Fields("id uuid guid ref reference")
	numberWords = strings.Fields("number num no nr code key identifier locator")
	// plumbing is what has an id without being an entity, unless the tool is about it.
	plumbing = strings.Fields(`request idempotency trace span correlation call nonce page card session client thread conversation
		run tool model language locale timezone category type template`)
	// attributes are never entities, whatever their values look like.
	attributes = strings.Fields(`amount price cost total balance budget fee quantity qty count limit offset size weight age year month day date time
		period quarter duration deadline since until start end at slot seat row gate floor line step version phone mobile fax tel zip zipcode postal postcode
		address country currency region zone airport query q search keyword term text message body content note comment reason description summary
		title subject name label tag status state error format mode unit color colour hex password secret token api cursor pin otp verification auth
		promo coupon voucher discount cvv ssn url path file expression value filter pattern input answer question prompt symbol ticker
		range resolution level tier priority`)
	// records are what a plain number may name, as in order: 1042.
	records = strings.Fields(`order ticket invoice booking reservation account customer user issue case claim policy shipment subscription
		product patient employee incident appointment contract transaction sku vin parcel package`)
	// labels say what kind of number it is, and not what it is the number of.
	labels = strings.Fields("confirmation tracking pnr record reference target source from to")
	// roles come before the noun of an id, as in new_item_id.
	roles = strings.Fields("new old from to source target destination parent current original")
	// envelopes hold a result or a call's arguments, and name nothing.
	envelopes = strings.Fields("data result item row record node value body param arg input payload request filter where")
	// creating are the verbs whose other ids name an owner, as in create_ticket(user_id).
	creating = strings.Fields("create add book open place insert post new file raise log")
	// setting are the verbs whose object is the new value, as in change_plan(plan).
	setting = strings.Fields("set change switch select choose apply")
)

// idArgument is an argument that carries ids.
type idArgument struct {
	*argument
	tool, path string
	// noun is what its own name says that it is the id of. It may be empty.
	noun string
	// isAlone marks a tool's only id.
	isAlone bool
	// peers carry the same kind of id, and include this one.
	peers *[]*idArgument
}

// addEntities gives each read and write the entities that it is about.
func (u *Usage) addEntities(tools map[string]benchmark.Tool) {
	var all []*idArgument
	byTool := map[string][]*idArgument{}
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		byTool[name] = u.tools[name].idArguments(name)
		all = append(all, byTool[name]...)
	}
	for i, a := range all {
		for _, b := range all[:i] {
			if a.peers != b.peers && a.isSameKind(b) {
				*b.peers = append(*b.peers, *a.peers...)
				for _, moved := range *a.peers {
					moved.peers = b.peers
				}
			}
		}
	}
	for name, tool := range tools {
		if tool.Kind == benchmark.Read || tool.Kind == benchmark.Write {
			tool.Entities = entitiesOf(byTool[name], singular(world.Words(name)), tool.Kind)
			tools[name] = tool
		}
	}
}

// idArguments finds the ids that most calls carry.
func (t *toolUsage) idArguments(tool string) (found []*idArgument) {
	toolWords := singular(world.Words(tool))
	for _, path := range slices.Sorted(maps.Keys(t.arguments)) {
		keys := strings.Split(path, ".")
		candidate := &idArgument{argument: t.arguments[path], tool: tool, path: path, noun: nounOf(keys, toolWords)}
		if candidate.calls*2 >= t.calls && !t.isChoice(path) && candidate.carriesIDs(world.Words(last(keys)), toolWords) {
			candidate.peers = &[]*idArgument{candidate}
			found = append(found, candidate)
		}
	}
	if len(found) == 1 {
		found[0].isAlone = true
	}
	return found
}

func (a *idArgument) carriesIDs(key, toolWords []string) bool {
	ending, head := last(singular(key)), last(world.Words(a.noun))
	isNumber := func(shortest int) func(string) bool {
		return func(value string) bool { return len(value) >= shortest && digits.MatchString(value) }
	}
	// A small number is some row's id by chance.
	wasGiven := a.most(func(value string) bool { return a.values[value] && (len(value) > 3 || !digits.MatchString(value)) })
	switch {
	case !a.most(mayBeID), slices.Contains(plumbing, head) && !isNamed(a.noun, toolWords):
		return false
	case slices.Contains(idWords, ending) && !strings.HasPrefix(ending, "ref"):
		return true
	case slices.Contains(attributes, head) && (len(key) > 1 || ending == "code" || ending == "key"), slices.Contains(attributes, ending), slices.Contains(plumbing, head):
		return false
	case a.most(isSerial), wasGiven:
		return true
	case a.most(isCode):
		const openSet = 8 // more than a list of choices tends to show
		isNumbered := slices.Contains(idWords, ending) || slices.Contains(numberWords, ending) && ending != "code"
		return isNumbered || slices.Contains(records, head) || slices.Contains(labels, head) || len(a.values) >= openSet ||
			isNamed(a.noun, toolWords) && ending != "code" && !slices.ContainsFunc(toolWords, func(word string) bool { return slices.Contains(setting, word) })
	case slices.Contains(idWords, ending):
		return len(key) > 1 && isNamed(a.noun, toolWords) || a.most(isNumber(4))
	case slices.Contains(numberWords, ending) && ending != "code" && ending != "key":
		return isNamed(a.noun, toolWords) || slices.Contains(records, head) || a.most(isNumber(5))
	}
	return slices.Contains(records, head) && (a.isList || ending == last(key)) && a.most(isNumber(3))
}

// nounOf reads order from orderId, from order.id, from orders, and from get_order(id).
func nounOf(path, toolWords []string) string {
	words := singular(world.Words(last(path)))
	for slices.Contains(idWords, last(words)) || slices.Contains(numberWords, last(words)) {
		words = words[:len(words)-1]
	}
	for len(words) > 1 && slices.Contains(roles, words[0]) {
		words = words[1:]
	}
	if len(words) == 0 && len(path) > 1 {
		if parent := singular(world.Words(path[len(path)-2])); !slices.Contains(envelopes, last(parent)) {
			words = parent
		}
	}
	if len(words) == 0 {
		return objectOf(singular(toolWords))
	}
	return strings.Join(words, "_")
}

// objectOf reads order from get_order_status.
func objectOf(toolWords []string) string {
	verb := slices.IndexFunc(toolWords, world.IsVerb)
	for _, word := range toolWords[verb+1:] {
		if verb >= 0 && !slices.Contains([]string{"up", "in", "by", "for", "my", "the", "all"}, word) {
			return word
		}
	}
	if at := slices.IndexFunc(toolWords, func(word string) bool { return slices.Contains(records, word) }); at >= 0 {
		return toolWords[at]
	}
	return ""
}

func singular(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		switch {
		case strings.HasSuffix(word, "ies") && len(word) > 4:
			words[i] = strings.TrimSuffix(word, "ies") + "y"
		case strings.HasSuffix(word, "sses"):
			words[i] = strings.TrimSuffix(word, "es")
		case len(word) > 2 && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "is") && (!strings.HasSuffix(word, "us") || word == "skus"):
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}

func isNamed(noun string, toolWords []string) bool {
	return noun != "" && strings.Contains("_"+strings.Join(toolWords, "_"), "_"+noun)
}

// isSameKind goes by the noun, by a value that both had, or by the series that all their values are from.
func (a *idArgument) isSameKind(b *idArgument) bool {
	if a.noun == b.noun && a.noun != "" && !slices.Contains(labels, a.noun) {
		return true
	}
	if ours, theirs := a.series(), b.series(); len(ours) == 1 && ours[0] != "" && slices.Equal(ours, theirs) {
		return true
	} else if len(ours) == 1 && ours[0] != "" && len(theirs) > 1 || len(theirs) == 1 && theirs[0] != "" && len(ours) > 1 {
		return false // one of them takes the ids of several types
	}
	for value := range a.values {
		if _, isShared := b.values[value]; isShared && len(value) > 4 {
			return true
		}
	}
	return false
}

func (a *argument) series() (all []string) {
	for value := range a.values {
		all = append(all, series(value))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// entityType is the noun that its peers agree on most. One that a tool is named for counts more.
func (a *idArgument) entityType() string {
	votes := map[string]int{}
	for _, peer := range *a.peers {
		toolWords := singular(world.Words(peer.tool))
		switch {
		case isNamed(peer.noun, toolWords) && !slices.Contains(labels, peer.noun):
			votes[peer.noun] += 1000
		case slices.Contains(records, peer.noun), !slices.Contains(labels, peer.noun) && fold(peer.path) != fold(peer.noun):
			votes[peer.noun] += 100
		default: // its name is a label, or may be any word
			votes[peer.noun]++
			if object := objectOf(toolWords); slices.Contains(records, object) && (peer.isAlone || slices.Contains(labels, peer.noun)) {
				votes[object] += 10
			}
		}
		for noun := range peer.givenAs {
			votes[noun] += 50
		}
	}
	delete(votes, "")
	if len(votes) == 0 {
		return ""
	}
	return slices.MinFunc(slices.Collect(maps.Keys(votes)), func(x, y string) int { return cmp.Or(votes[y]-votes[x], cmp.Compare(x, y)) })
}

// entitiesOf picks among a tool's ids. A write's fields are laid over each of
// its entities, so it gets only those that it is plainly about.
func entitiesOf(ids []*idArgument, toolWords []string, kind benchmark.ToolKind) []benchmark.EntityArg {
	var all, named, namedAlone []benchmark.EntityArg
	for _, id := range ids {
		entity := benchmark.EntityArg{Type: id.entityType(), IDArg: id.path}
		if entity.Type == "" {
			continue
		}
		all = append(all, entity)
		if isNamed(id.noun, toolWords) || isNamed(entity.Type, toolWords) {
			if named = append(named, entity); !id.isList {
				namedAlone = append(namedAlone, entity)
			}
		}
	}
	isOwner := slices.ContainsFunc(toolWords, func(word string) bool { return slices.Contains(creating, word) })
	switch {
	case kind == benchmark.Write && len(namedAlone) > 0:
		return namedAlone
	case len(named) == 0 && (kind == benchmark.Read || (len(all) == 1 && !isOwner)):
		return all
	}
	return named
}
