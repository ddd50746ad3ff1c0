package prose

import (
	"regexp"
	"strings"
)

// endings let the forms of a short word meet. Longer ones come first.
var endings = strings.Fields(`ings ing ies ied ees ee es ed en os as s e a o y ами ах ом ов а у е ы и я كم ك ة`)

// grammar holds the commonest words of grammar, of three letters or more. In a
// language that is not here they count as content, which makes texts more alike.
var grammar = wordSet(`
	about after again all also and any are aren because been before being both but can cannot could couldn did didn does
	doesn don each for from had has hasn have haven her here him his how into isn its just let may might more most much
	must nor not now off once only other our ours out over own shall she should since some such than that the their them
	then there these they this those too until very was wasn were what when where which while who whom why will with
	within won would yes yet you your yours
	aber als auch auf aus bei bin bis das dass dein deine dem den der des dich die dies diese diesem diesen dieser dir
	ein eine einem einen einer für habe haben hat ich ihnen ihr ihre ihrem ihren ihrer ist kann kein keine können mich mir
	mit nach nicht noch oder sich sie sind über und uns vom von wenn werden wie wir wird wurde wurden zum zur
	aux avec avez ces cette dans des est été les mais nous par pas peux pour que qui sera sont suis sur une vos votre vous
	como con del esta este esto fue las los más para pero por puedo sido sus una usted
	com dos foi não seu sua uma você che della non per sono stato suo
	dat een het met niet van voor zijn
	был была были было вам вас ваш ваша ваше вашего вашей вашему ваши вашу для его если еще или как мне могу при так уже что это
	إلى التي الذي على لقد هذا هذه
	आपका आपकी आपके और गया लिए हैं`)

// months has a line for each month.
var months = [12]string{
	"january jan januar jänner janvier janv enero janeiro gennaio januari stycznia ocak января январь يناير जनवरी มกราคม",
	"february feb februar février févr febrero fevereiro febbraio februari lutego şubat февраля февраль فبراير फ़रवरी फरवरी กุมภาพันธ์",
	"march mar märz mars marzo março maart maret marca mart марта март مارس मार्च มีนาคม",
	"april apr avril abril aprile kwietnia nisan апреля апрель أبريل अप्रैल เมษายน",
	"may mai mayo maio maggio mei maj maja mayıs мая май مايو मई พฤษภาคม",
	"june jun juni juin junio junho giugno czerwca haziran июня июнь يونيو जून มิถุนายน",
	"july jul juli juillet julio julho luglio lipca temmuz июля июль يوليو जुलाई กรกฎาคม",
	"august aug août agosto augustus augusti agustus sierpnia ağustos августа август أغسطس अगस्त สิงหาคม",
	"september sep sept septembre septiembre setembro settembre września eylül сентября сентябрь سبتمبر सितंबर กันยายน",
	"october oct oktober okt octobre octubre outubro ottobre października ekim октября октябрь أكتوبر अक्टूबर ตุลาคม",
	"november nov novembre noviembre novembro listopada kasım ноября ноябрь نوفمبر नवंबर พฤศจิกายน",
	"december dec dezember dez décembre diciembre dezembro dicembre desember grudnia aralık декабря декабрь ديسمبر दिसंबर ธันวาคม",
}

var monthByName = func() map[string]int {
	byName := map[string]int{}
	for i, names := range months {
		for name := range wordSet(names) {
			byName[name] = i + 1
		}
	}
	return byName
}()

// currencyNames has a line for each family of currencies that share a sign, and a last
// one for the rest.
const currencyNames = `$ usd cad aud nzd sgd hkd mxn brl dollar dollars dólares pesos reais доллар доллара долларов دولار دولارا 美元 ドル 달러
	€ eur euro euros евро يورو 欧元 ユーロ
	£ gbp egp جنيه
	¥ jpy cny rmb yen yuan 元 円 块 圓 日元
	₹ inr rupees rs रुपये
	₽ rub руб рубль рубля рублей
	chf sek nok dkk pln czk krw aed sar thb zar idr cent cents francs franken kr zł rp ريال ريالا درهم درهما 원 บาท`

// currencies gives each name itself, and currencyFamilies its sign.
var currencies, currencyFamilies = func() (names, families map[string]string) {
	names, families = map[string]string{}, map[string]string{}
	for line := range strings.Lines(Fold(currencyNames)) {
		all := strings.Fields(line)
		for _, name := range all {
			if names[name] = name; !strings.ContainsFunc(all[0], isCased) {
				families[name] = all[0]
			}
		}
	}
	return names, families
}()

// roughly ends the folded text before a rounded figure.
var roughly = regexp.MustCompile(`(?:[~≈约約]|\b(?:about|around|roughly|approx\w*\.?|nearly|almost|just (?:over|under)|etwa|rund|circa|ca\.|knapp|environ|aproximadamente|unos|cerca de)|` +
	`примерно|около|почти|حوالي|लगभग|약)[ *_\p{Sc}]*$`)

// scales multiply the number before them, by a power of ten.
var scales = map[string]int{
	"k": 3, "thousand": 3, "тыс": 3, "千": 3, "万": 4, "萬": 4, "만": 4, "lakh": 5, "लाख": 5, "million": 6, "millionen": 6, "millones": 6, "mio": 6, "млн": 6,
	"crore": 7, "亿": 8, "億": 8, "billion": 9,
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(Fold(words)) {
		set[word] = true
	}
	return set
}
