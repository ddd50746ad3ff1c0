package surrogate

import (
	"encoding/base32"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Of returns the surrogate of a value, in the value's own layout and letter
// case. For a secret it returns a marker.
func (k Key) Of(kind detect.Kind, value string) string {
	var invented string
	switch kind {
	case detect.Secret:
	case detect.Name:
		invented = k.name(value)
	case detect.Address:
		invented = k.words(value, addressWords)
	case detect.Username:
		invented = k.words(value, nil) // as in an e-mail address
	case detect.Email:
		invented = k.email(value)
	case detect.Phone:
		phones := newPhones(k)
		invented = phones.of(value)
	case detect.Card:
		invented = k.card(value)
	case detect.IBAN:
		invented = k.iban(value)
	case detect.IP:
		invented = k.ip(value)
	case detect.BirthDate:
		invented = k.birthDate(value)
	case detect.BankAccount, detect.NationalID:
		invented = k.code(value)
	default:
		invented = k.identifier(value)
	}
	return orMarker(kind, value, invented)
}

// orMarker sees to it that nothing is stored as it came, whatever its shape.
func orMarker(kind detect.Kind, value, invented string) string {
	if invented == "" || invented == value {
		return kind.Marker()
	}
	return invented
}

// formerly returns the surrogate that the first releases stored.
func (k Key) formerly(kind detect.Kind, value string) string {
	switch kind {
	case detect.Name:
		return orMarker(kind, value, k.words(value, titles))
	case detect.Phone:
		return orMarker(kind, value, k.permutedPhone(value))
	case detect.Address:
		return orMarker(kind, value, k.words(value, setOf(firstAddressWords)))
	}
	return k.Of(kind, value)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// These words say what kind of value it is, and not whose.
var (
	titles       = setOf("mr mrs ms miss mx dr prof sir jr sr")
	addressWords = setOf(firstAddressWords + ` ne nw se sw strasse straße str weg platz gasse allee avenida plaza piso via piazza rua
		省 市 区 區 县 縣 镇 鎮 村 路 街 道 巷 弄 号 號 栋 楼 樓 室`)
)

const firstAddressWords = `street st road rd avenue ave lane ln drive dr boulevard blvd way court ct place pl square terrace
	highway hwy suite ste apt apartment unit floor po box north south east west n s e w nd th rue calle usa`

func isGeneric(word string) bool { return titles[word] || addressWords[word] }

// words replaces each word and number on its own, so that the parts of a name
// or an address agree with the whole.
func (k Key) words(value string, generic map[string]bool) string {
	invented := eachToken(value, func(word string) string {
		if generic[fold(word)] {
			return word
		}
		return k.word(word)
	})
	if invented == value && generic != nil { // Mr Miss of North Street
		return k.words(value, nil)
	}
	return invented
}

// code replaces a number or an identifier, however it is spaced.
func (k Key) code(value string) string {
	return laidOutAs(value, k.scramble("word", essence(value)))
}

// serialForm is a prefix that says what kind of number it is, and the number.
var serialForm = regexp.MustCompile(`^([A-Za-z]{1,4}[-_ #]?)((?:\d[- ]?){4,}\d)$`)

// identifier keeps such a prefix, which an agent or a tool may check.
func (k Key) identifier(value string) string {
	if parts := serialForm.FindStringSubmatch(value); parts != nil {
		return parts[1] + k.code(parts[2])
	}
	return k.code(value)
}

// email returns an address at a domain that is reserved and takes no mail. The
// real domain becomes a tag, so that it still tells addresses apart.
func (k Key) email(value string) string {
	at := strings.LastIndexByte(value, '@')
	if at < 0 {
		return k.words(value, nil)
	}
	sum := k.Sum("domain", []byte(fold(strings.ReplaceAll(strings.TrimSpace(value[at+1:]), ",", "."))))
	ending := "." + base32.StdEncoding.EncodeToString(sum[:5]) + "@EXAMPLE.COM"
	if value != strings.ToUpper(value) {
		ending = strings.ToLower(ending)
	}
	return k.words(strings.TrimSpace(value[:at]), nil) + ending
}

// card keeps the network and the last four digits, by which people refer to a
// card, and whether the checksum holds.
func (k Key) card(value string) string {
	const network, lastFour = 2, 4
	digits := essence(value)
	if len(digits) < 12 || digits != digitsOf(digits) {
		return k.code(value)
	}
	balance := len(digits) - lastFour - 1
	invented := []byte(digits[:network] + k.scramble("card", digits[network:balance]) + digits[balance:])
	invented[balance] = '0'
	for luhn(string(invented)) != luhn(digits) {
		invented[balance]++
	}
	return laidOutAs(value, string(invented))
}

func luhn(digits string) (sum int) {
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') * (1 + i%2)
		sum += digit/10 + digit%10
	}
	return sum % 10
}

// iban keeps the country, and has check digits that hold.
func (k Key) iban(value string) string {
	const head = 4
	plain := essence(value)
	if len(plain) <= head || len(digitsOf(plain[:head])) != 2 || len(plain) != len([]rune(plain)) {
		return k.code(value)
	}
	country, account := plain[:2], k.scramble("iban", plain[head:])
	remainder := 0
	for _, c := range account + country + "00" {
		if isDigit(c) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c-'a') + 10) % 97
		}
	}
	return laidOutAs(value, fmt.Sprintf("%s%02d%s", country, 98-remainder, account))
}

// ip returns an address that is not routed: in 240.0.0.0/4 or 2001:db8::/32.
func (k Key) ip(value string) string {
	address, err := netip.ParseAddr(value)
	if err != nil {
		return k.code(value)
	}
	if address = address.Unmap(); address.Is6() {
		sum := k.Sum("ip", address.AsSlice())
		copy(sum[:], []byte{0x20, 0x01, 0x0d, 0xb8})
		return netip.AddrFrom16([16]byte(sum[:16])).String()
	}
	octets := address.As4()
	places := []place{{int(octets[1]), 256}, {int(octets[2]), 256}, {int(octets[3]), 256}}
	k.permute(fmt.Sprint("ip", octets[0]), places)
	return fmt.Sprintf("%d.%d.%d.%d", 240+k.Sum("ip", octets[:1])[0]%15, places[0].digit, places[1].digit, places[2].digit)
}
