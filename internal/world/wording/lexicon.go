package wording

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// In these lists, a word that ends in * stands for all that start so. One of a
// script without spaces is found anywhere in a text.

const negators = `not no never none neither nor without cannot unable nothing nobody dont doesnt didnt wont cant isnt
	nicht kein* nie niemals ohne pas jamais aucun* sans nunca sin ningun* tampoco não nem sem nenhum* non senza nessun*
	niet geen nooit zonder değil* yok tidak bukan belum không chưa не нет нельзя никогда без لا لم لن ليس* غير بدون नहीं मत बिना
	不 未 没 沒 无 無 ません ない なかった 않 못 없 안돼 안됩 아니 아닙 ไม่`

// conjunctions end a clause, and with it the reach of a negation.
const conjunctions = `and but because so although though however while whereas unless if since due
	und aber weil sondern et mais parce y pero porque e mas ma perché и но потому لكن ولكن और लेकिन 但 因为 所以 แต่`

// idioms hold a negator and deny nothing.
var idioms = []string{
	"no problem", "not forget", "no worries", "not worry", "not hesitate", "not only", "no later than", "no extra", "hésitez pas", "no dude",
	"非常", "不过", "不错", "不久", "不客气", "不好意思", "不便", "未来", "无论", "无线", "無料", "申し訳ございません", "申し訳ありません", "すみません", "しれません",
}

// outcomes pairs what a text may report with its opposite.
var outcomes = [][2]string{
	{`approv* accept* granted authoris* authoriz* genehmig* bewillig* akzeptier* approuv* accord aprob* aprueb* acept* aprov* aceit* accett*
		goedgekeurd onayland* disetujui одобр* принят* موافق* الموافقة قبول स्वीकृत मंजूर 批准 同意 通过 核准 承認 承諾 승인 อนุมัติ`,
		`deny denied denies denial reject* declin* refus* disapprov* abgelehnt ablehn* verweiger* rejet* rechaz* deneg* negad* recus* rejeit* rifiut* respint*
		afgewezen redded* onaylanmad* ditolak отклон* отказ* رفض الرفض مرفوض* अस्वीकृत अस्वीकार नामंजूर 拒绝 拒絕 驳回 却下 拒否 否認 거절 거부 ปฏิเสธ`},
	{`succe* erfolgreich réussi* éxito exitos* sucesso riuscit* успеш* نجاح بنجاح सफल 成功 성공 สำเร็จ`,
		`fail* unsuccessful* fehlgeschlagen gescheitert échou* échec fallid* falló falh* fallit* неудач* فشل विफल असफल 失败 失敗 실패 ล้มเหลว`},
	{`paid bezahlt ausgezahlt payé* pagad* pagat* оплачен* выплачен*`, `unpaid withheld`},
	{`eligible entitled qualifies berechtigt elegible`, `ineligible`},
	{`allowed permitted erlaubt autorisé* permitid* разрешен* 允许 許可`, `forbidden prohibited disallowed verboten interdit* prohibid* proibid* запрещ* 禁止`},
	{`enable* activat* aktivier* включ* 启用 有効`, `disable* revok* deactivat* deaktivier* désactiv* desactiv* отключ* выключ* 禁用 停用 無効`},
	{`increas* raise raised erhöh* augment* aument* увелич* повыс* 增加 提高 増額`, `decreas* reduc* lowered gesenkt senken rédui* diminu* disminu* уменьш* сниж* 减少 降低 減額`},
	{`upgrad*`, `downgrad*`},
	{`add added adding`, `remove removed removing`},
	{`confirmed bestätigt confirmé* confirmad* confermat* подтвержд* 已确认 確定`, `cancelled canceled storniert abgesagt annulé* cancelad* annullat* отменен* 已取消`},
	{`satisfied happy pleased zufrieden satisfait* satisfech* доволен`, `dissatisfied unhappy unzufrieden insatisf* недовол*`},
}

// undecided finds, in folded text, a decision that is still to be made.
var undecided = regexp.MustCompile(`\b(?:pending|(?:under|in|for) review|being reviewed|on hold|escalated|undecided|ausstehend|en attente|pendiente)\b|на рассмотрении|审核中|待审核|審査中`)

// titles stand before a name, and their dot ends no sentence.
var titles = setOf(strings.Fields("dr mr mrs ms prof st"))

// alternatives are sets of which one member rules out the others. Each line is a set, and a slash joins the names of one member.
const alternatives = `monday/montag/lundi/lunes tuesday/dienstag/mardi/martes wednesday/mittwoch/mercredi/miércoles thursday/donnerstag/jeudi/jueves friday/freitag/vendredi/viernes saturday/samstag/samedi/sábado sunday/sonntag/dimanche/domingo
	yesterday/gestern/ayer/вчера/昨天/昨日 today/heute/hoy/сегодня/今天/今日 tomorrow/demain/завтра/明天/明日
	dollar*/usd/dólar*/доллар*/美元/ドル euro/euros/eur/евро/欧元/ユーロ pound/pounds/gbp yen/jpy/日元 cent/cents
	full/fully partial*`

// units rule each other out where they follow the same number.
const units = `minute* hour* day* week* month* year*`

// synonyms has a line for each meaning.
const synonyms = `refund* reimburs* return returns returning returned repay*
	paid pay pays paying payment* money funds
	price* pricing cost* fee fees charge charges
	ship ships shipping shipment* shipped deliver* postage
	bag bags baggage luggage suitcase*
	broke broken damag* defect* faulty cracked
	change* changing modif* alter amend* updat* edit
	buy buying bought purchas*
	fix repair* troubleshoot* resolv* solv*
	problem* issue issues error errors trouble
	customer* client* user users
	booking* reservation*
	want wants wanted wish wishes request* ask asks asked asking seek*
	cheap* inexpensive affordable
	quick* fast rapid*
	late delay*
	warrant* guarantee*
	reset* recover* forgot*
	delete* deleting deletion erase
	login signin logon
	allowance* limit limits maximum`

// filler says how something is looked for, and not what.
const filler = `policy policies rule rules term terms condition conditions guideline* guide information info detail details instruction* step steps
	procedure* process way ways help faq doc docs documentation overview explain* explanation find search look lookup show tell get need know please
	about regarding many long work works working current latest best company official
	richtlinie* regeln informationen politique règles política* reglas información informações правила политик* условия информаци* سياسة नीति
	政策 规定 规则 信息 如何 怎么 怎样 什么 请问 关于 方法 步骤 ポリシー 規定 情報 手順 について 정책 규정 방법 นโยบาย วิธี`

// numberWords start at two, since "one" is mostly a pronoun.
const numberWords = `two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11 twelve=12 fifteen=15
	twenty=20 thirty=30 forty=40 fifty=50 sixty=60 seventy=70 eighty=80 ninety=90 hundred=100`

// These words give away a language that needs an exception.
const (
	german     = `der das und ist wurde wird ihre für nicht`
	portuguese = `não foi você seu sua uma está são`
)

// sense is what the lexicon knows of a word.
type sense struct {
	// meaning stands for the word and its synonyms.
	meaning string
	// set names the alternatives that it is one of.
	set                                                string
	negates, endsClause, isOutcome, isOpposite, filler bool
}

var lexicon, spaceOut = func() (map[string]sense, *strings.Replacer) {
	senses := map[string]sense{}
	add := func(words string, s sense) {
		for word := range strings.FieldsSeq(prose.Fold(words)) {
			senses[word] = s
		}
	}
	first := func(words string) string { return "=" + strings.Fields(words)[0] }
	add(filler, sense{filler: true})
	add(conjunctions, sense{endsClause: true})
	add(negators, sense{negates: true})
	for line := range strings.Lines(synonyms) {
		add(line, sense{meaning: first(line)})
	}
	for line := range strings.Lines(alternatives) {
		for member := range strings.FieldsSeq(line) {
			add(strings.ReplaceAll(member, "/", " "), sense{meaning: first(member), set: first(line)})
		}
	}
	for unit := range strings.FieldsSeq(units) {
		add(unit, sense{meaning: first(unit), set: unitOf})
	}
	for _, pair := range outcomes {
		add(pair[0], sense{meaning: first(pair[0]), isOutcome: true})
		add(pair[1], sense{meaning: first(pair[0]), isOutcome: true, isOpposite: true})
	}

	replacements := map[string]string{"n't": " not", "n't forget": " ", "n't worry": " ", "n't hesitate": " ", "turned down": "denied", "non-": "non", "$": " usd ", "€": " eur ", "£": " gbp "}
	for _, idiom := range idioms {
		replacements[prose.Fold(idiom)] = " "
	}
	for word := range senses {
		if prose.IsUnspaced(word) {
			replacements[word] = " " + word + " "
		}
	}
	var pairs []string
	for _, old := range slices.SortedFunc(maps.Keys(replacements), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		pairs = append(pairs, old, replacements[old]) // the longest first, which then wins
	}
	return senses, strings.NewReplacer(pairs...)
}()

const unitOf = "unit of "

func senseOf(word string) (sense, bool) {
	const longestStart = 24
	s, known := lexicon[word]
	for end := min(len(word), longestStart); !known && end > 2; end-- {
		s, known = lexicon[word[:end]+"*"]
	}
	return s, known
}
