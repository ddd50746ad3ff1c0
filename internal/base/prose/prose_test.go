package prose

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFormsOfAWordAreAlike(t *testing.T) {
	for _, forms := range [][]string{
		{"refund", "Refunded", "REFUNDS", "ｒｅｆｕｎｄｉｎｇ"}, {"ship", "shipped", "shipping"}, {"bag", "bags"}, {"deny", "denied"},
		{"Bestellung", "Bestellungen"}, {"Straße", "STRASSE"}, {"annulé", "annulee"}, {"заказ", "Заказа", "заказом"}, {"طلب", "الطلب", "طَلَبك"},
	} {
		require.Len(t, ContentWords(strings.Join(forms, " ")), 1, forms)
	}
	assert.Len(t, ContentWords("refund refuse delayed delivered"), 4)
}

func TestContentWordsLeaveOutGrammarAndFigures(t *testing.T) {
	assert.Equal(t, []string{"order", "refun"}, ContentWords("Your order A-1001 has not been refunded, the order."))
	assert.Equal(t, []string{"订单", "单已", "已发", "发货"}, ContentWords("订单已发货。"))
	assert.Equal(t, []string{"注文", "発送"}, ContentWords("ご注文は発送されました"))
	assert.Equal(t, []string{"订单", "a1", "已", "not", "ok"}, Words("订单A1已 not OK"))
	assert.Subset(t, ContentWords("เราคืนเงินให้แล้ว"), ContentWords("คืนเงิน"))
}

func TestFiguresAreReadByValue(t *testing.T) {
	for text, want := range map[string]string{
		"1,200.50 or 1.200,50 or 1 200,5 or 1'200.50": "number[1200.5] number[1200.5] number[1200.5] number[1200.5]",
		"$1200.5, **20** €, USD20, 7 dollars, 20USD":  "amount[1200.5] amount[20] amount[20] amount[7] amount[20]",
		"１，２００円です":                                    "amount[1200 1.2]",
		"١٬٢٠٠٫٥٠ ريال":                               "amount[1200.5]",
		"₹1,20,000 and 0.500":                         "amount[120000] number[0.5]",
		"1万2000円、1.5万元, $2k":                          "amount[12000] amount[15000] amount[2000]",
		"2 $50 vouchers":                              "number[2] amount[50]",
		"3rd, 20kg, 30-day, 5-7 days, 1000-2000":      "number[3] number[20] number[30] number[5] number[7] number[1000] number[2000]",
		"A-1001, 4WQ150, gift_card_77, 112-4455-90":   "id[a1001] id[4wq150] id[giftcard77] id[112445590]",
		"订单A-1001已发货":                                 "id[a1001]",
		"Write to Ann.Lee2@example.com. @all":         "id[ann.lee2@example.com]",
		"2024-05-20T14:30:00Z":                        "date[2024-05-20] time[14:30]",
		"May 20th, 2024; 20. Mai 2024; 20.05.2024":    "date[2024-05-20] date[2024-05-20] date[2024-05-20]",
		"2024年5月20日, 20 мая, 20 de mayo, ٢٠ مايو":     "date[2024-05-20] date[05-20] date[05-20] date[05-20]",
		"5/6/2024":                      "date[2024-06-05 2024-05-06]",
		"May 2024, and 2 may go":        "number[2024] number[2]",
		"2:30 PM, 12 a.m., 07:00, 7:00": "time[14:30] time[00:00] time[07:00] time[07:00 19:00]",
	} {
		var got []string
		for _, figure := range Figures(text) {
			got = append(got, fmt.Sprint(figure.Kind, figure.Values))
		}
		assert.Equal(t, want, strings.ReplaceAll(strings.Join(got, " "), " [", "["), text)
	}
}

func TestAnyTextIsRead(t *testing.T) {
	pieces := strings.Split("1|0|20|2024|,|.|-|:|/| |May|万|k|$|@|a|T|月|日|\xff|é|pm|th|_|٣", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, figure := range Figures(text.String()) {
			require.NotEmpty(t, figure.Values, text.String())
		}
		require.NotContains(t, Words(text.String()), "", text.String())
	}
}
