package answer

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// courtesy holds the words of stock phrases, which an answer on any subject may have.
var courtesy = stemsOf(`
	able afraid ahead alright anything anytime apologies apologize appreciate ask assist assistance assistant available bye care certainly
	complete concern contact course currently customer day delighted difficulty directly done else encounter enjoy error
	experience fantastic feel fine finished free frustration further future give glad good goodbye got great handle happy
	hear hello help helpful hesitate hope however inconvenience information issue kindly know later like look lovely
	matter moment need nice noted okay patience please pleasure possible problem process provide question reach really
	regret request right safe seem service set sincerely something soon sorry still success support sure take team
	technical temporarily thank thing time today trouble truly try unable unavailable understand unexpected unfortunately want way
	welcome well went wish wonderful work worries wrong cause occurred fulfill understood ready anymore due deeply
	anfrage anliegen bearbeiten bitte danke dank entschuldigen erledigt erneut fehler fertig frage fragen geduld gern gerne geschehen
	helfen hilfe kundenservice leid leider moment momentan derzeit schönen später tag tut unannehmlichkeiten ursache verständnis versuchen weitere weiterhelfen
	aide aider bonne compréhension demande désolé erreur excuses fait journée malheureusement merci plaisir plaît prie réessayer rien tard terminé traiter veuillez
	ayuda ayudar ayudarle disculpe favor gracias hecho intente inténtelo lamento listo molestias momento nada nuevo placer siento solicitud tarde
	ajudar desculpe feito infelizmente novamente obrigado pronto tente aiutare dispiace fatto grazie prego riprova scusa
	вопрос готово запрос извините извинения неудобства обращайтесь ошибка пожалуйста позже помочь попробуйте рад сделано сейчас сожалению спасибо понимание
	آسف أعتذر عذرا عفوا شكرا مساعدة مساعدتك يرجى المحاولة لاحقا خطأ حاليا يمكنني أستطيع تمام الرحب السعة أخرى مرة
	很抱歉 对不起 无法处理 我无法 您的请求 请稍后再试 稍后重试 谢谢 感谢您的理解 不客气 不用谢 好的 已完成 完成了 没问题 帮助您 帮您 暂时 目前 带来不便 请联系客服 如有其他问题 请随时 还有什么
	申し訳 対応 後ほど 再度 迷惑 不便 現在 手伝 完了 了解 承知 質問 理解 エラー 発生 リクエスト 処理 サポート
	죄송합니다 감사합니다 천만에요 완료 나중에 다시 시도해 주세요 ขออภัย ขอบคุณ ยินดี เรียบร้อย ครับ ค่ะ`)

var reckoning = anyOf(`=, total, sum, altogether, combined, difference, additional, extra, remain, left, balance, subtract, minus, plus, save,
		gesamt, zusammen, differenz, zusätzlich, rest, diferencia, adicional, итог, всего, разниц, остат, доплат, إجمالي, مجموع, فرق, متبقي,
		总, 共, 合计, 差, 剩, 合計, 残`)

func setOf(words string) map[string]bool {
	return asSet(strings.Fields(words))
}

func stemsOf(words string) map[string]bool {
	return asSet(prose.ContentWords(words))
}

func asSet(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

func countIn(set map[string]bool, items []string) (count int) {
	for _, item := range items {
		if set[item] {
			count++
		}
	}
	return count
}

// phrases are looked for in folded text.
type phrases []string

func anyOf(list string) (all phrases) {
	for phrase := range strings.SplitSeq(prose.Fold(list), ",") {
		all = append(all, strings.TrimSpace(phrase))
	}
	return all
}

func (p phrases) areIn(text string) bool {
	return slices.ContainsFunc(p, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// subjectOf lists the words of a text that no stock phrase has.
func subjectOf(text string) []string {
	return slices.DeleteFunc(prose.ContentWords(text), func(word string) bool { return courtesy[word] })
}
