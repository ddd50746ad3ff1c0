package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// rivals lists states of which a thing has one at a time, each with the ways to say it.
var rivals = [][]string{
	{
		"delivered, arrived, zugestellt, geliefert, livré, entregad, entregue, consegnat, доставлен, 送达, 签收, 配達済, 配達完了, تسليم",
		"delayed, late, running late, behind schedule, held up, verspätet, verzöger, retardé, retrasad, atrasad, ritardo, задерж, 延迟, 延误, 遅延, 遅れ, متأخر, تأخر",
		"shipped, dispatched, in transit, on its way, on the way, versandt, unterwegs, expédié, enviad, spedit, отправлен, 发货, 発送, شحن",
		"cancelled, canceled, voided, storniert, gekündigt, annulé, cancelad, annullat, отменен, 取消, キャンセル, إلغاء",
		"lost, verloren, perdu, perdid, утерян, 丢失, 紛失",
	},
	{
		"approved, accepted, granted, genehmigt, bewilligt, approuvé, aprobad, aprovad, approvat, одобрен, 批准, 承認, الموافقة",
		"denied, rejected, declined, refused, abgelehnt, refusé, rechazad, recusad, rifiutat, отклонен, 拒绝, 却下, 拒否, رفض",
		"pending, under review, ausstehend, en attente, pendiente, на рассмотрении, 待审核, 審査中",
	},
	{
		"successful, succeeded, went through, erfolgreich, réussi, exitos, успешно, 成功",
		"failed, unsuccessful, fehlgeschlagen, gescheitert, échoué, fallid, не удал, 失败, 失敗",
	},
	{"ready, bereit, готов"},
	{"active, aktiv, активен, 有效, 有効", "inactive, expired, suspended, abgelaufen, gesperrt, истек, 过期, 期限切れ"},
	{"paid, settled, bezahlt, оплачен", "unpaid, overdue, unbezahlt"},
	{"in stock, auf lager, в наличии, 有货", "out of stock, sold out, ausverkauft, 缺货"},
}

var (
	clauseEnd = regexp.MustCompile(`[.!;,](?:\s|$)|[\n。、]|\b(?:but|and)\b`)
	// A clause with one of these supposes, asks or promises.
	hedge = regexp.MustCompile(`[?؟]|\b(?:if|once|when|whether|unless|until|will|would|can|cannot|could|may|might|should|must|be|being|or|wenn|falls|sobald|wird|werden|kann)\b|` +
		`'ll|если|будет|когда|如果|将|会|可以|場合|予定|إذا|سيتم`)
	denial = regexp.MustCompile(`\b(?:not|no|never|none|nothing|nicht|kein\w*|pas|nao|non)\b|n't|(?:^| )(?:не|нет|لم|ليس) |未|没|不|ません`)
	// What could not be done was not done.
	couldNot = regexp.MustCompile(`\b(?:could not|couldn't) be\b`)
	yesOrNo  = regexp.MustCompile(prose.Fold(`^[ *]*(?:(yes|ja|oui|sí|sim|да|نعم|हाँ)|no|nein|non|não|нет|لا|नहीं|いいえ|unfortunately,? not?)[*]*(?:[,.!،、。]|$)`))
	// In English the state must be what is said of the thing: "a delayed flight" says nothing new.
	predicate = regexp.MustCompile(`(?:\b(?:is|are|was|were|been|has|have|got)|'s|'ve|n't|:)[ *"']+(?:(?:\w+ly|now|still|already|not|yet) )*$`)
)

// states lists, for each id that an answer speaks of, what it says has become of it.
// Each is "thing:family:state:stance".
func (t *turn) states(text string) string {
	const most = 100
	var states []string
	var thing string
	if opening := yesOrNo.FindStringSubmatch(prose.Fold(text)); opening != nil {
		states = append(states, wholeAnswer+":yes:yes:"+map[bool]string{true: affirmed, false: denied}[opening[1] != ""])
	}
	for _, clause := range clauseEnd.Split(couldNot.ReplaceAllString(prose.Fold(text), "was not"), -1) {
		for _, figure := range prose.Figures(clause) {
			if figure.Kind == prose.ID {
				thing = t.digest(figure.Values[0])
			}
		}
		for _, state := range knownStates {
			if len(states) == most || !state.ways.areIn(clause) {
				continue
			}
			if at := state.pattern.FindStringSubmatchIndex(clause); at != nil {
				states = append(states, thing+":"+t.digest(state.family)+":"+t.digest(state.ways[0])+":"+stanceOf(clause, at[2]))
			}
		}
	}
	return strings.Join(distinct(states), " ")
}

// wholeAnswer is the thing that an opening yes or no is said of.
const wholeAnswer = "answer"

// The stances of an answer to a state.
const (
	affirmed  = "yes"
	denied    = "no"
	mentioned = "maybe"
)

func stanceOf(clause string, start int) string {
	isEnglish := slices.ContainsFunc(strings.Fields(clause), func(word string) bool { return englishWords[word] })
	switch {
	case hedge.MatchString(clause), isEnglish && !predicate.MatchString(clause[:start]) && !isVerb.MatchString(clause[start:]):
		return mentioned
	case denial.MatchString(clause):
		return denied
	}
	return affirmed
}

var isVerb = regexp.MustCompile(`^(?:succeeded|went through|failed(?:$| because| due| with| as))`)

var englishWords = setOf("the is are has have your for of to with that this by")

var stateWords = stemsOf(strings.Join(slices.Concat(rivals...), " "))

type knownState struct {
	family  string
	ways    phrases
	pattern *regexp.Regexp
}

var knownStates = func() (states []knownState) {
	for _, family := range rivals {
		for _, ways := range family {
			// A word of a script with spaces starts after one, and may have an ending.
			pattern := `(?:^|[^a-zа-я])(` + strings.Join(anyOf(ways), "|") + `)(?:[aoes]{0,2}|t)(?:$|[^a-z])`
			states = append(states, knownState{anyOf(family[0])[0], anyOf(ways), regexp.MustCompile(pattern)})
		}
	}
	return states
}()
