package redact

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// In the examples, «kind:value» marks what must be redacted. All else must stay.
var marked = regexp.MustCompile(`(?s)«([a-z_]+):(.*?)»`)

// Keys are written with a ¦ inside, so that secret scanners pass over this file.
func unmarked(example string) (input, want string) {
	example = strings.ReplaceAll(example, "¦", "")
	return marked.ReplaceAllString(example, "$2"), marked.ReplaceAllString(example, "[REDACTED:$1]")
}

var examples = map[string][]string{
	"email": {
		"write to «email:o'brien@example.co.uk».", "'«email:a_b-c@sub-domain.example.io»'", "mailto:«email:ida@example.org»?subject=Hi",
		"<«email:IDA@EXAMPLE.ORG»>", "«email:ida@bücher.example»", "«email:иван@пример.рф»",
		"«email:a@b.co»,«email:c@d.co»;«email:e@f.co»", "**«email:ida@example.org»**", "_«email:ida@example.org»_",
		"«email:ida@example.org»-please", `{"text":"cut at «email:ida@exam»`, "cut at «email:ida.lovell@»",
		"npm i react@18.2.0 @types/node react@latest", "logo@2x.png", "git@github.com:acme/shop.git", "ping @«username:odile» or @here",
		"image@sha256:9f86d081884c7d659a2feaa0c55ad015", "3 apples @ 2.50", "@app.route", "root@localhost",
	},
	"phone": {
		"«phone:+44 20 7946 0958» 24 hours a day", "«phone:+41 (0)44 668 18 00»", "«phone:(+49) 30 901820»", "«phone:+33.1.09.75.83.51»",
		"«phone:415.555.0132»", "«phone:1-800-555-0199» ext", "«phone:415-555-0132 ext. 12»", "«phone:(312)555-0178x204»", "«phone:415 555 0132»",
		"«phone:415-555-0132» «phone:415-555-0133»", "«phone:020 7946 0958»", "«phone:01 09 75 83 51»", "«phone:030/9018200»", "«phone:0044 20 7946 0958»",
		"tel:«phone:+14155550132»", "call me at «phone:4155550132»", "phone «phone:5550132»", "«phone:555-0132» (home)", "«phone:+1 (415) 555-0132».",
		"«phone:415‑555‑0132»", "«phone:+91 98765 43210»", "«phone:+86 138 0013 8000»", `{"phone_home":"«phone:5550132»","phone_type":"2024001"}`,
		"the call returned 1234567 rows", "call at 1798201440", "called 2019-2024", "order 4155550132", "SKU-415-555-0132", "100 200 3000",
		"+0.12345678", "1+23456789", "up +12.3456789", "call me on 2026-11-03", "phone costs $1299.99", "(2019) 123-145", "1 234 567 890 views",
		"mobile app 10.2.3341", "10:31:07.594-0700", "Tel. «phone:96 61 94»", "reach me at «phone:5354628»", `{"order_id":"or «phone:415-555-0132»"}`,
		"09:15:42.118+01:00", `{"phone":"unknown","mobile":true}`,
	},
	"card": {
		"«card:378282246310005»", "«card:3782 822463 10005»", "«card:6011-1111-1111-1117»", "/cards/«card:4012888888881881»/charges",
		"«card:4012 8888 8888 1881» 123", "«card:4012888888881881» «card:5555555555554444»", "qty 2 «card:4012 8888 8888 1881»", "«card:4012.8888.8888.1881»",
		"my card is «card:4012 8888 8888 1882»", "«card:1234 5678 9012 3456» is my credit card", "«card:4012888888881881»|12|29", "ref-«card:4012888888881881»",
		"«card:4012888888881881».0", "«card:4012 - 8888 - 8888 - 1881»", `{"t":"my card is «card:4012 8888 88»`, "7,«card:4012888888881881»,12",
		"card_«card:4012888888881881»", "SSN«national_id:219-09-9999»", "card_4012888888881882", "rec_4012888888881881",
		"4012888888881882", "card declined at 1798201440516", "card for order 260914883027155", "card ending in 1881", "credit_card_4421486",
		"1798201440516000000", "2021 2022 2023 2024", `{"trace_id":"4012888888881881"}`, "1Z999AA10123456784", "3.4012888888881881",
	},
	"bank": {
		"«iban:DE89370400440532013000»", "«iban:DE89 3704 0044 0532 0130 00» EUR", "«iban:gb82west12345698765432»", "«iban:NL91 ABNA 0417 1643 00».",
		"«iban:FR14 2004 1010 0505 0001 3M02 606»", "«iban:MT84 MALT 0110 0001 2345 MTLC AST0 01S»", "IBAN «iban:XX12 3456 7890 1234 5678» please",
		"routing number «bank_account:021000021»", "be68539007547034", "DE12 is a flight",
	},
	"national id": {
		"«national_id:219-09-9999»", "«national_id:219 09 9999»", "social security number is «national_id:219099999»", "«national_id:QQ123456C»",
		"«national_id:QQ 12 34 56 C»", "«national_id:529.982.247-25»", "«national_id:756.1234.5678.97»", "«national_id:12345678Z»",
		"passport number «national_id:X1234567»", "MIT license 2019-2024", "part 12-219-09-9999", "passport expires 2031-05-02",
	},
	"ip": {
		"«ip:203.0.113.77»:8080", "http://«ip:10.1.2.3»/x", "«ip:198.51.100.1»-«ip:198.51.100.9»", "«ip:192.0.2.0»/24", "[«ip:2001:db8::1»]:443",
		"from «ip:fe80::1ff:fe23:4567:890a».", "ip:«ip:2001:db8:0:0:0:0:2:1»", "«ip:::ffff:203.0.113.77»", "/ips/«ip:203.0.113.77»",
		"1.2.3.4-beta", "0.0.0.0 ::1 255.255.255.0", "version 4.2.1.7", "v1.2.3.4", "1.3.6.1.4.1.311", "999.1.1.1", "pkg==1.26.4.1", `{"app_version":"10.2.3.4"}`, "a[1::2]", "00:1A:2B:3C:4D:5E",
	},
	"birth date": {
		"born on «birth_date:March 14th, 1987» and hired 2020-01-05", "DOB: «birth_date:03/14/1987»", "date of birth «birth_date:14.03.87»",
		"birthday is the «birth_date:14th of March»", "dob=«birth_date:1987-03-14»&x=1", "date of birth, such as '1990-01-01'", "delivered on 14 March 1987",
	},
	"secret": {
		"«secret:gh¦p_16C7e42F292c6912E7710c838347Ae178B4a»", "«secret:sk_¦live_4eC39HqLyjWDarjtT1zdp7dc»", "«secret:h¦f_QwErTyUiOpAsDfGhJkLzXcVbNmQwErTyUi»",
		"jwt «secret:ey¦JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl».", "«secret:S¦G.ngeVfQFYQlKU0ufo8x5d1A.TwL2iGABf9DHoTf-09kqeF8tAmbihYzrnopKc»",
		"https://hooks.slack.com/services/«secret:T024BE7LD/B01C4RJ2K/x9Qm¦2VbT7LpZ4kWc8NfY3hJd»",
		"«secret:-----BEGIN RSA PRIV¦ATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIB\n-----END RSA PRIVATE KEY-----»\nnext",
		"«secret:-----BEGIN PRIV¦ATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC»\nand then it stopped",
		"redis://:«secret:p@ss:w0rd»@cache.example.net:6379/0", "Server=db;Password=«secret:a&b!c»;Timeout=5", "password: «secret:hunter»",
		"password = '«secret:two words»'", "--password «secret:plum» --verbose", `["login","--token","«secret:a1b2c3d4e5f6»","--all"]`,
		"the password for the portal is «secret:Tr0ub4dor&3».", "changed my password to «secret:plumfig»", "X-Api-Key: «secret:9f86d081884c7d65»",
		"Cookie: «secret:sid=k93mvq; theme=dark»\nHost: x", "?access_token=«secret:abc123»&page=2", "my PIN is «secret:4821»", "CVV: «secret:737»",
		"<password>«secret:hunter two»</password>", `{"name":"Authorization","value":"«secret:Bearer abcdefgh»"}`, `{"token":"«secret:k93mvq71zzp0»"}`,
		"API key is «secret:9f86d081884c7d65»", "curl -u admin:«secret:plumfig83» https://example.com", `{"credentials":{"type":"basic","x":"«secret:y»"}}`,
		"my password is incorrect", "password was reset yesterday", "Password: must be 8 characters", "the password is case-sensitive", "the bearer of bad news",
		"password=${DB_PASSWORD}", "api_key=<your key>", `password = os.Getenv("X")`, "token=%s", `{"password":null,"secret":"","has_password":true,"password_policy":"strict"}`,
		`{"token":" the","next_page_token":"k93mvq71zzp0","tokens":["unbelievably1"]}`, "sk-learn-compatible-estimators-guide", "task-1234567890abcdef1234",
		"cursor eyJpZCI6MTIzNDU2Nzg5MH0", "-----BEGIN CERTIFICATE-----", `{"authorization":{"amount":100,"status":"approved"}}`, "idempotency key a1b2c3d4e5f6a7b8c9",
	},
	"name": {
		"I'm «name:Odile Varnhart» and", "my name is «name:odile varnhart» and", "Mrs. «name:O'Brien» called", "Dear «name:Ludwig van Beethoven»,", "Hi «name:Maria»!",
		"Regards,\n«name:Anne-Marie Okonedo»", "First name: «name:Otto»\nPlan: Gold", `{"customer":{"name":"«name:Pim Okonedo»","tier":"Gold"}}`,
		`{"name":"«name:Pim Okonedo»","email":"«email:p@example.org»"}`, `{"name":{"first":"«name:Pim»","last":"«name:李»"}}`, `{"name":"«name:Sharon Daves»"}`,
		"{'user': {'name': '«name:Pim Okonedo»', 'active': True}}", `{"last_name_kana":"«name:ヤマダ»","last_name_label":"Surname"}`,
		`"«name:Varnhart, Odile»" <«email:o@example.org»>`, `{"billing":{"name":"«name:Pim Okonedo»"},"shipping":{"name":"Express"},"client.name":"Cursor"}`,
		"The passenger is «name:Pim Okonedo».", `{"customer":{"given":"«name:Pim»","family":"«name:Okonedo»"}}`, "the customer is Gold",
		"I'm Sorry", "this is Basic Economy", "Hello World", "Dear Customer", "Thanks For Waiting", "the file name is README", "my name is not on the list",
		`{"name":"getWeather","file_name":"Q3 Report","items":[{"name":"Rose Gold Ring"}]}`, "Customer Service will call",
	},
	"address": {
		"at «address:418 Larkspur Hollow Road», «address:Springfield, OR 97477» by noon", "«address:221B Baker Street», «address:London NW1 6XE»", "«address:350 5th Ave NW», «address:Suite 12»",
		"«address:742 larchmere avenue» please", "«address:12 rue de la Paix»", "«address:Via Roma 41»", "«address:P.O. Box 1142»", "«address:Berliner Straße 5»",
		"Address: «address:9 Pagari, Tartu»\nNext", `{"address":{"city":"«address:Austin»","zip":"«address:78750»","country":"US"}}`,
		"«address:40 Oak Parade», Exampleton", "I live at «address:7 Primrose Hill».", "ship it to «address:112 Kings Green», «address:Leeds LS1 4AP»", "my address is «address:3 Chapel Rise»",
		"moved to 14 March Monday", "delivered at 5 PM", "it shipped in 2 Large Boxes", "I want to 2 Forest Green",
		"3 items on the way", "a 2 hour drive", "5 miles down the road", "sent via Slack 3 times", `{"server":{"address":"db.internal:5432"}}`,
	},
	"name in prose": {
		"The contract that «name:Sharon Daves» signed", "It was «name:Ifeoma Adeyemi» who called, and «name:Adeyemi» left.", "follow up with «name:patricia desrosiers» today",
		"signed by «name:R. Castellano» and «name:Jae-won Seo»", "Please ask «name:Grace» about it", "Approved: «name:JOHN SMITH»", "my name is «name:grace miller» and I wait",
		"my name is «name:Marta Phoenix»", "a table under the name «name:Okonjo»", "Mr «name:van den Berg» is in", "**Last Name**\n«name:Vasquez-Bell»",
		"We stayed at the Grace Hotel in Austin.", "Will it ship in May?", "Order 12 | «name:SANDOVAL, IGNACIO» | delivered", `{"title":"Refund for «name:Marta Okonjo»"}`, "from Las Vegas to Phoenix", "dinner at Susie's Bakeshop", "Patient: «name:OKAMOTO, Haruki»", "a call with «name:Min-jun Kim» and «name:Doris Plumb»", "The Calvin Klein jeans in Forest Green", "She has Parkinson's disease.",
		"Best regards,\nHealthcare Portal Team", `{"brand":"Laura Mercier","city":"Florence","items":[{"name":"Oliver Sofa"}]}`,
		"// Marshal returns the Len of a Tom.\nfunc Marshal(v Tom) {}", "Die Lieferung kommt am Montag mit der Post, und die Rechnung liegt im Garten.",
	},
	"user name": {
		"my username is «username:mokonjo»", "username «username:plum_84», please", `{"username":"«username:plum»","login":"root"}`, "User ID: «username:mia_li_3668»", "user id 48213",
		`[{"user_id":"«username:mia_li_3668»"},{"user_id":"user_42"},{"userId":"usr_8f3k2"},{"user_id":48213}]`,
		"https://www.linkedin.com/in/«username:marta-okonjo-12ab»", "«username:mokonjo84» is «email:mokonjo84@example.org»", "the username is wrong",
		`{"last_name":"«name:Okonjo»","first_name":"«name:Marta»","t":"«username:mokonjo84», «username:martaokonjo», «name:Marta okonjoo», sha256"}`,
		"handle errors first", "username = request.user", "@staticmethod\ndef f(): pass",
	},
	"member id": {
		"MRN: «member_id:00482913», member ID «member_id:XJH448120953»", "policy number is «member_id:HO-88 2041»", `{"patient_id":"«member_id:P-20417»"}`,
		"member ID expires 2027-03-01", "Medicare covers 2024 claims", "My account number is «bank_account:72019344».",
	},
	"signed URL": {
		"?X-Goog-Algorithm=GOOG4-RSA-SHA256&X-Goog-Signature=«secret:0a1b2c3d0a1b2c3d»", "?X-Amz-Expires=60&X-Amz-Signature=«secret:0a1b2c3d0a1b2c3d»",
		"?sv=2022-11-02&sig=«secret:abcDEF123%2Bxyz%3D»&sp=r", "?Expires=1&Signature=«secret:nitfHRCrtz~yYDhUF5-j19__»&Key-Pair-Id=K2", "?x-oss-signature=«secret:0a1b2c3d0a1b2c3d»",
		"?q-sign-algorithm=sha1&q-signature=«secret:01681b8c9d798a678e43»", "https://objectstorage.example.com/p/«secret:Zm9vYmFy-0a1b2c3d4e5f»/n/shop/b/files/o/a.pdf",
		"cut off at https:/", "see you then :/",
		`{"type":"thinking","signature":"EqQBCgIYAhIM1gbcDa9GJwZA2b3h"}`,
	},
	"schema": {
		`{"properties":{"to":{"description":"Mrs. Odile Varnhart, 12 Oak Street"},"a":{"description":"Try «ip:10.1.2.3»"},"b":{"description":"The password is «secret:plumfig»"},"c":{"title":"«secret:xo¦xb-AbCdEfGhIj»"}}}`,
	},
	"code": {
		"user, password = split_userinfo(netloc)", "self.password = password", `token = os.environ["TOKEN"]`, "api_key = settings.API_KEY", "connect(user=user, password=password)",
		"fullname = os.path.join(root, name)", "connect(host)\npassword = '«secret:plum»'", "DB_PASSWORD=«secret:plum»\nDB_PORT=5432", "password = «secret:hunter2(x»",
		"Set-Cookie: «secret:a=b; Expires=Wed, 21 Oct 2026 07:28:00 GMT; Secure» is sent",
		"Set-Cookie: «secret:sid=abc123; Path=/» is sent, then log out", "**Temporary Password:**\n**«secret:Harbor2031$»**",
	},
	"languages": {
		"Ich heiße «name:Jürgen Weißmüller» und wohne «address:Am Alten Hafen 12, 27568 Bremerhaven».", "«address:hauptstr. 5, 80331 München»",
		"Me llamo «name:Inés Carrasco» y mi número es «phone:612 345 678».", "Je m'appelle «name:Maëlle Quéré», «address:12 rue des lilas»", "Mi chiamo «name:Ilario Bellandi», abito in «address:via dei Gelsi 42»",
		"meine Adresse ist am «address:alten markt 7, 50667 köln»",
		"Meu nome é «name:Thiago Alves», telefone «phone:912 345 678»", "Mijn naam is «name:Joost van der Meulen»", "mój numer telefonu: «phone:510 555 901»", "Меня зовут «name:Ирина Соколова»",
		"我叫«name:王小明»，电话«phone:13800138000»，住在«address:北京市朝阳区建国路88号3楼»", "«name:李»先生，身份证«national_id:11010519491231002X»", "订单号13800138000已发货", "El total de la compra es de 612 345 678 €",
	},
	"street": {
		"«address:18 spring hill dr» «address:dayton oh 45402»", "«address:6821 1ST AVE» «address:APT 4B», «address:SAN MATEO, NY 75227»", "at «address:377 Santana Row» «address:#1000»",
		"«address:Flat 2, 14 mill lane, leeds ls1 4ap»", "They are at «address:100 El Camino Real».", "I live on «address:Maple Street»", "my zip is «address:45402»",
		"«address:5570 Highway 83»", "it is «address:eighty two fifteen maple hollow drive»", "yes, «address:apt 14C»", "«phone:four one five five five five zero one nine eight»", "one way or two",
		"On «address:Downing Street»", "«address:2914 Cedar Ave S» Minneapolis", "«address:77 Hancock Street», «address:third floor»", "to «address:4470 Sycamore Bend» at once",
		"a 10 minute drive", "it took 2 weeks by the way", "a fall on Wall Street", "a 4 star place",
	},
	"table": {
		"| Field | Value |\n|---|---|\n| First Name | «name:Marta» |\n| Last Name | «name:Okonjo» |\n| Blood Type | A+ |", "First name,«name:Pim»\nPlan,Gold\nSurname,«name:Ng»",
		"surname,plan\n«name:Okonedo»,Gold\n«name:Ng»,Basic",
		`[["name","phone","sku"],["«name:Pim Okonedo»","«phone:5550132»","5550133"]]`,
		`{"columns":["id","last_name","dob"],"rows":[[1,"«name:Okonedo»","«birth_date:1987-03-14»"],[2,"«name:Ng»",null]],"next":{"total":2}}`,
		`[{"columns":["id","last_name"]},{"rows":[[1,"Okonedo"]]}]`, `[["name","price"],["Walnut Desk Lamp",49]]`,
		"id,surname,street\r\n7,«name:Okonedo»,\"«address:Flat 2, The Maltings»\"\r\n8,«name:Ng»,\r\n9,«name:Varn»",
		"Found:\n\n| Name | DOB | Seat |\n|:---|---|---|\n| «name:Pim Okonedo» | «birth_date:14 Mar 1987» | 12A |\n\nSeat | Row | Aisle",
		"user\tpassword\nroot\t«secret:plum»", "Give your first name, last name\nand then, wait",
	},
	"shown": {
		`{"note":"«name:ODILE» and «name:varnhart» left","first_name":"«name:Odile»","last_name":"«name:Varnhart»"}`,
		`{"first_name":"«name:Mia»","last_name":"«name:Li»","t":"«name:Mia Li» bought Li batteries as «username:mia_li_3668»"}`,
		`{"first_name":"«name:Mia»","middle_name":"«name:Claude»","last_name":"«name:Otis»","t":"MIA, claude-sonnet, otis.bench @«username:mia.otis»"}`,
		`{"first_name":"«name:Will»","t":"Will it come? It will, «name:Will»."}`, `{"first_name":"«name:May»","t":"on 2 May 2026"}`,
		"«name:Pim Okonedo» wrote from «email:pim.okonedo7@example.com»", "Customer Service is «email:customer.service@example.com»",
		`{"street":"«address:742 Larchmere Close»","t":"close to «address:742 larchmere close» 3 times, Close to 742"}`,
	},
	"encoding": {
		"?q=«email:ida%2540example.org»&p=1", "card=«card:4012+8888+8888+1881»&x=1", "to=«email:ida+shop@example.org»", "?q=hello%20«email:ida%40example.org»",
		`msg="to:\n«email:ida@example.org»\tok"`, `msg="{\"password\":\"«secret:a b»\",\"n\":1}"`, "«email:ida&#x40;example.org»&nbsp;x", "password=«secret:ab%20cd»",
		"50%«card:4012888888881881»", `["«email:\u0069da@example.org»"]`, "data:text/plain;base64,«email:aWRhQGV4YW1wbGUub3Jn» ok", "«card:٤٠١٢٨٨٨٨٨٨٨٨١٨٨١»",
		"[«phone:415-555-0132»]", `{"a":1} then «email:ida@example.org» {"password":"«secret:x»"}`, `{"password": «secret:hunter2», "b": 1}`,
		"d=%7B%22password%22%3A%22«secret:a%20b»%22%7D", `"quoted" «email:ida@example.org»`, "[REDACTED:«card:4012888888881881»]",
	},
}

func TestDetectors(t *testing.T) {
	for topic, texts := range examples {
		t.Run(topic, func(t *testing.T) {
			for _, example := range texts {
				input, want := unmarked(example)
				assert.Equal(t, want, Text(input))
			}
		})
	}
}
