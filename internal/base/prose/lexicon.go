package prose

import "strings"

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

// currencies are those that are written without a sign of their own.
var currencies = wordSet(`
	usd eur gbp jpy cny rmb chf cad aud nzd inr rub brl mxn sek nok dkk pln czk krw aed sar egp thb sgd hkd zar idr
	dollar dollars dólares euro euros cent cents yen yuan rupees pesos reais francs franken kr zł rs rp
	руб рубль рубля рублей доллар доллара долларов евро دولار دولارا ريال ريالا درهم درهما جنيه يورو रुपये
	元 円 块 圓 원 美元 欧元 日元 ドル ユーロ 달러 บาท`)

// scales multiply the number before them, by a power of ten.
var scales = map[string]int{"k": 3, "thousand": 3, "тыс": 3, "千": 3, "万": 4, "萬": 4, "만": 4, "million": 6, "mio": 6, "млн": 6, "亿": 8, "億": 8, "billion": 9}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(Fold(words)) {
		set[word] = true
	}
	return set
}
