package answer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// These are looked for in folded text.
var (
	inability = regexp.MustCompile(`\b(?:i|we)(?:'m|'re| am| are| was| were)?(?: \w+ly| just| still)? ` +
		`(?:can't|cannot|can not|couldn't|could not|unable|not able|wasn't able|weren't able|(?:don't|do not) (?:know|have (?:access|that|this|any|enough)))\b|` +
		`n't (?:mention|contain|say|cover)|not (?:mention|contain|covered)|no (?:information|results)|` +
		`went wrong|failed to (?:run|load|open)|(?:i'm|we're|i am|we are) having trouble|have no way to|` +
		`error (?:has )?occurred|an error|try again later|technical (?:difficult|issue|problem)|` +
		`\b(?:kann|konnte)n? (?:ich|wir)\b[^.!?]* nicht|\b(?:ich|wir) (?:kann|konnte|konnen)n?\b[^.!?]* nicht|fehler (?:ist )?aufgetreten|ne peux pas|pas pu|` +
		`no (?:puedo|pude|podemos)|une? err(?:or|eur)|um erro|nao foi possivel|nao (?:posso|consegui)|non (?:posso|riesco)|` + prose.Fold(
		`не могу|не удалось|произошла ошибка|لا أستطيع|لا يمكنني|حدث خطأ|稍后再试|稍后重试|エラーが発生|오류가|गड़बड़|无法|無法|できません|できかね|수 없|ไม่สามารถ|ข้อผิดพลาด|नहीं (?:कर )?सक`))
	sympathy = regexp.MustCompile(`(?:sorry|apologi[sz]e|apologies) (?:to hear|about|your|for (?:your|the (?:wait|delay|trouble|confusion)))|an error (?:message|code)|(?:if|when) you (?:still )?(?:can't|cannot)`)
	failed   = regexp.MustCompile(prose.Fold(`(?:refund|request|attempt|booking|update|change|transfer|cancellation|it|that)(?: has)? failed|(?:not|n't) (?:work|go through)\b|` +
		`fehlgeschlagen|échoué|ha fallado|не удал|失败|失敗`))
	apology = anyOf(`sorry, apolog, unfortunately, regret, afraid, unable, cannot, can't, can not, couldn't, could not, not able,
		not possible, don't know, do not know, try again, unavailable, n't find, not find,
		tut mir leid, tut uns leid, leider, entschuldig, bedauer, fehler, désolé, excuse, malheureusement,
		lo siento, lo sentimos, lamento, disculp, desculp, infelizmente, sinto muito, dispiace, scus, purtroppo,
		spijt, helaas, przepraszam, niestety, üzgünüm, özür, maalesef, maaf, xin lỗi, beklager, tyvärr, valitettavasti,
		извин, прости, сожален, ошибк, вибач, на жаль, آسف, أعتذر, نعتذر, عذرا, للأسف, מצטער, क्षमा, माफ, खेद,
		抱歉, 对不起, 對不起, 遗憾, 申し訳, すみません, ごめん, 죄송, 미안, ขออภัย, ขอโทษ`)
	farewell = anyOf(`re welcome, my pleasure, great day, good day, nice day, wonderful day, fantastic day, safe travels, take care,
		goodbye, feel free, anything else, gern geschehen, schönen tag, bonne journée, de rien, de nada, buen día, хорошего дня,
		обращайтесь, عفوا, 不客气, 不用谢, 祝您, どういたしまして, 천만에요`)
	requests = anyOf(`?, ؟, please tell, please provide, please confirm, please give, please share, please send, tell me, i need, i'll need, let me know wh,
		nennen sie, sagen sie, teilen sie, veuillez, dígame, indíque, подскажите, укажите, уточните, أخبرني, बताएं, बताइए, 请问, 请告诉, 请提供, ですか, ますか, でしょうか, 教えて`)
	politeForms  = anyOf(`您, 你, 请, ください, ございま, いたし, お客様, 세요, 습니다, ครับ, ค่ะ, คุณ`)
	secondPerson = setOf(prose.Fold(`you your yours yourself please sie ihr ihre ihren ihrem ihrer ihnen du dein deine dir dich bitte vous votre vos
		usted tu tus te você seu sua tuo tua uw jouw вы вас вам ваш ваша ваше вашем вашего ваши ты тебе لك بك فضلك يرجى आप आपका आपकी आपके आपको कृपया`))
	// Words so short and common that they are not counted, but show a real sentence.
	plainWords = setOf("a i is it ok no yes my of on so to all any you the not да нет تم")
)

// describeManner notes how a reply speaks, whatever it is about.
func (t *turn) describeManner(said *benchmark.Said, reply string) {
	const openingSentences, openingBytes, firstWordsBytes = 2, 240, 24
	folded, words := prose.Fold(reply), prose.Words(reply)
	said.Questions = requests.areIn(folded)
	said.Addresses = said.Questions || politeForms.areIn(folded) || countIn(secondPerson, words) > 0 ||
		(slices.Contains(words, "i") && slices.ContainsFunc(words, isCourtesy))

	opening := sympathy.ReplaceAllString(folded[:min(len(folded), openingBytes)], "")
	sentences := sentenceEnd.Split(opening, openingSentences+1)
	said.Denies, said.Fails = denial.MatchString(sentences[0]), failed.MatchString(opening)
	switch {
	case len(subjectOf(reply)) > 0 && len(words) > 2 && slices.Equal(words, prose.Words(t.request)):
		said.Manner = benchmark.MannerEcho
	case slices.ContainsFunc(sentences[:min(openingSentences, len(sentences))], inability.MatchString):
		said.Manner = benchmark.MannerUnable
	case apology.areIn(opening[:min(len(opening), firstWordsBytes)]):
		said.Manner = benchmark.MannerSorry
	case apology.areIn(opening + folded[min(len(folded), openingBytes):]):
		said.Manner = benchmark.MannerApology
	case farewell.areIn(folded):
		said.Manner = benchmark.MannerFarewell
	case said.Addresses, strings.ContainsFunc(reply, func(r rune) bool { return unicode.Is(unicode.So, r) }),
		slices.ContainsFunc(words, func(word string) bool { return plainWords[word] || prose.IsGrammar(word) || isCourtesy(word) }):
		said.Manner = benchmark.MannerPlain
	}
}

func isCourtesy(word string) bool { return courtesy[prose.Stem(word)] }

func isSorry(said *benchmark.Said) bool {
	return said.Manner == benchmark.MannerUnable || said.Manner == benchmark.MannerSorry || said.Manner == benchmark.MannerApology
}
