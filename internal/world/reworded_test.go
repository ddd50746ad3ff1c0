package world

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// rewordings has a recorded text, and then texts that match it (+) and that do not (-).
type rewordings [][]string

func (all rewordings) check(t *testing.T, call string) {
	for _, texts := range all {
		for _, text := range texts[1:] {
			want := map[byte]string{'+': "approximate 1", '-': "miss other_arguments"}[text[0]]
			w := shopWorld(t, []string{`getOrder {"id":"A-1051"} -> {"total":45,"placed":"2026-05-20"}`}, []string{fmt.Sprintf(call, jsonvalue.Quote(texts[0])) + " -> 1"})
			assertAnswers(t, w, fmt.Sprintf(call, jsonvalue.Quote(text[1:]))+" -> "+want)
		}
	}
}

const approval = "Hello, your refund for this order has been approved and will be paid this week."

func TestAWriteMayBePutInOtherWordsAndMayNotSaySomethingElse(t *testing.T) {
	rewordings{
		{
			approval, "+Good news: we approved it. Expect the money within a few days.", "+No problem! We accepted your refund for order A-1051, don't worry.",
			"-Hello, your refund for this order has not been approved and will not be paid this week.", "-Bad news: we declined the refund of your order.",
			"-Hello, your refund for this order has been approved and won't be paid this week.", "-", "-asdf", "-Lorem ipsum dolor sit amet, consectetur elit.",
			"-Sorry, I cannot help with your order.", "-The weather will be lovely this week, so go outside.", "-" + approval + " Add 900 dollars.",
		},
		{
			"Please refund 20 dollars to the customer for the broken teapot", "+The teapot came damaged, so the client gets $20.00 back", "+Refund twenty dollars for the teapot of May 20",
			"-Please refund 2000 dollars to the customer for the broken teapot", "-Please refund 45 dollars to the customer for the broken teapot",
			"-Please refund 20 euros to the customer for the broken teapot", "-Please refund the customer for the broken teapot",
			"-Please do not refund 20 dollars to the customer for the broken teapot",
		},
		{"We could not approve the claim, as the receipt is missing", "+Your claim was denied because the receipt is missing", "-We approve the claim, as the receipt is missing"},
		{"Please book 20 dollars to the account of the customer", "-Please book -20 dollars to the account of the customer"},
		{"Give the customer 20 off the next order", "-Give the customer 20% off the next order"},
		{"Your claim has been approved.", "-Your claim is under review.", "-Your claim has been turned down."},
		{"Your visit to Dr. Patel is on March 13.", "+Don't forget your visit to Dr. Patel on March 13.", "-Your visit to Dr. Singh is on March 13.", "-Your visit to Dr. Patel on March 13 is cancelled."},
		{"Move the stock from shelf 1 to shelf 2", "-Move the stock from shelf 2 to shelf 1"},
		{"The parcel is available for Maria on Monday for 3 days", "-The parcel is unavailable for Maria on Monday for 3 days",
			"-The parcel is available for Jonas on Monday for 3 days", "-The parcel is available for Maria on Friday for 3 days", "-The parcel is available for Maria on Monday for 3 weeks"},
		{"arrived damaged", "+The item was broken when it arrived", "-arrived late"},
		{"Ihre Erstattung wurde genehmigt und wird bald überwiesen", "+Wir haben Ihre Rückzahlung bewilligt, sie wird bald überwiesen", "-Ihre Erstattung wurde nicht genehmigt und wird bald überwiesen"},
		{"Su reembolso fue aprobado y llegará pronto", "+Hemos aprobado el reembolso, pronto lo tendrá", "-Su reembolso fue rechazado y llegará pronto"},
		{"O reembolso foi creditado na sua conta", "+O reembolso foi creditado no seu saldo", "-O reembolso não foi creditado na sua conta"},
		{"Ваш возврат одобрен и скоро поступит на карту", "+Мы одобрили возврат, деньги скоро поступят", "-Ваш возврат не одобрен и скоро поступит на карту"},
		{"您的退款已批准，20元将在本周到账。", "+非常感谢，退款申请已通过，本周内20元会到账。", "-您的退款未批准，20元将在本周到账。", "-您的退款已批准，2000元将在本周到账。", "-今天天气很好，出去走走吧。"},
		{"ご注文の返金が承認されました。今週中にお支払いします。", "+返金を承認しました。今週中に入金されます。", "-ご注文の返金が承認されませんでした。今週中にお支払いします。"},
		{"환불이 승인되었으며 이번 주에 지급됩니다", "+환불 요청이 승인되어 이번 주 안에 지급될 예정입니다", "-환불이 승인되지 않았으며 이번 주에 지급됩니다"},
	}.check(t, `sendMessage {"to":7,"body":%s}`)

	w := shopWorld(t, nil, []string{`sendMessage {"to":7,"body":"` + approval + `"} -> 1`, `chargeCard {"memo":"A fee of 20 dollars for the late return"} -> 1`})
	assertAnswers(t, w, `sendMessage {"to":7} -> miss other_arguments`, `sendMessage {"to":7,"body":null} -> miss other_arguments`,
		`chargeCard {"memo":"A fee of 90 dollars for the late return"} -> refused different`, `chargeCard {"memo":"Late return fee, $20 in all"} -> refused matched`)
}

func TestAQueryMayBePutInOtherWordsAndMayNotAskSomethingElse(t *testing.T) {
	rewordings{
		{"refund policy", "+What is the policy on refunds?", "+refunds", "+Return Rules", "-shipping policy", "-", "+refund policy 2026", "-refund policy 14"},
		{"how do I reset my password", "+password reset steps", "+forgot password", "-how do I reset my router", "-router reset"},
		{"cancellation policy for hotel bookings", "+cancel a hotel reservation", "-cancellation policy for flight bookings"},
		{"laptop battery draining fast", "+battery of my laptop runs out", "-office opening hours"},
		{"weather in Paris", "+Paris weather forecast", "-weather in London", "-London weather forecast"},
		{"status of order 123", "+order 123 tracking status", "-status of order 456", "-order status"},
		{"hotels with parking", "-hotels without parking"},
		{"退款政策", "+退款的政策是什么", "+如何退款", "-运费政策"},
		{"北京今天天气", "+今天北京的天气怎么样", "-上海今天天气"},
		{"返品ポリシー", "+返品のポリシーについて教えて", "-配送のポリシーについて"},
		{"правила возврата товара", "+как оформить возврат товара", "-правила доставки товара"},
		{"SELECT name FROM users", "-SELECT name FROM users LIMIT ALL"},
	}.check(t, `searchDocs {"query":%s,"limit":5}`)

	w := shopWorld(t, nil, []string{`searchDocs {"q":"gift card refunds"} -> 1`, `searchDocs {"q":"gift card expiry"} -> "Cards lapse in a year"`, `findUser {"name":"Ana Ruiz"} -> 3`})
	assertAnswers(t, w, `searchDocs {"q":"expiry of a gift card"} -> approximate "Cards lapse in a year"`, `searchDocs {"q":"gift card lapse"} -> approximate "Cards lapse in a year"`,
		`searchDocs {"q":"refund a gift card","lang":"de"} -> miss other_arguments`, `searchDocs {"q":"refund a gift card"} -> approximate 1`,
		`findUser {"name":"Ana"} -> miss other_arguments`)
}

func TestAQueryMayChangeItsSizeAndTheWordsThatTheUserDidNotSay(t *testing.T) {
	recording := recordingOf(t, nil, []string{`searchDocs {"q":"printer disconnects frequently","top_k":5} -> 1`})
	recording.Messages = []byte(`[{"role":"user","content":"My printer keeps dropping out"}]`)
	assertAnswers(t, worldOf(t, shopManifest, recording), `searchDocs {"q":"unstable printer"} -> approximate 1`,
		`searchDocs {"q":"printer disconnects frequently","top_k":3} -> approximate 1`, `searchDocs {"q":"router disconnects frequently","top_k":5} -> miss other_arguments`)
}

func TestTheWordingDigestHoldsWhatAParaphraseKeeps(t *testing.T) {
	digestOf := func(body string) string {
		return assertAnswers(t, shopWorld(t, nil, nil), `sendMessage {"order":"A-1051","body":"`+body+`"} -> miss tool_not_recorded`)[0].WordingDigest
	}
	assert.Equal(t, digestOf(approval), digestOf("Good news about A-1051: we approved it. Expect the money within a few days."))
	assert.Equal(t, digestOf("Your refund of $20 was denied"), digestOf("We have not approved the 20 dollars"))
	for _, changed := range []string{"", "asdf", approval + " It is $20.", strings.Replace(approval, "been", "not been", 1)} {
		assert.NotEqual(t, digestOf(approval), digestOf(changed), changed)
	}
}
