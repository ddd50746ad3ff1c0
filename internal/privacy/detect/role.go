package detect

import (
	"bytes"
	"cmp"
	"maps"
	"strings"
)

// role is what a key's name says its value is.
type role uint8

const (
	roleNone role = iota

	roleAddress // a street address if it looks like one: it may be a host's
	roleAddressPart
	roleAPIKey // a secret without spaces
	roleAuthorization
	roleBankAccount
	roleBirthDate
	roleCard
	roleCookie
	roleEmail
	roleIBAN
	roleMemberID
	roleName
	roleNationalID
	rolePhone
	rolePIN
	roleSecret
	roleToken // a secret if it looks like one: it may be a model's token
	roleUsername
	roleUserID // a user name if it spells a name

	roleBareName   // "name"
	roleNamePart   // "first", inside a name
	rolePerson     // "customer"
	roleParty      // "client": a person only if the value looks like one
	roleValue      // "value" or "number", which mean what their parent does
	roleID         // a business's own long number
	roleVersion    // four dotted numbers are no address here
	roleProperties // JSON Schema
	roleThing      // a product, a company or a place, whoever it is named after
	roleSpeech     // the text of a message
	roleNeutral    // harmless even inside an address or a secret
	roleCount
)

var roleKinds = [roleCount]Kind{
	roleAddress: Address, roleAddressPart: Address, roleAPIKey: Secret, roleAuthorization: Secret,
	roleBankAccount: BankAccount, roleBirthDate: BirthDate, roleCard: Card, roleCookie: Secret, roleEmail: Email, roleIBAN: IBAN,
	roleName: Name, roleNationalID: NationalID, rolePhone: Phone, rolePIN: Secret, roleSecret: Secret, roleToken: Secret,
	roleMemberID: MemberID, roleUsername: Username, roleUserID: Username,
}

var roleCues = [roleCount]cue{
	roleBankAccount: cueBank, roleBirthDate: cueBirth, roleCard: cueCard, roleIBAN: cueBank,
	roleNationalID: cueNationalID, rolePhone: cuePhone, rolePIN: cuePIN, roleMemberID: cueMemberID,
}

func (r role) kind() Kind { return roleKinds[r] }
func (r role) cue() cue   { return roleCues[r] }

const (
	personWords = `customer enduser member passenger patient guest employee person people contact recipient sender
		author holder shareholder cardholder accountholder beneficiary payee buyer applicant traveler traveller
		attendee reporter requester assignee spouse student insured policyholder claimant guardian guarantor borrower subscriber
		candidate physician doctor nurse witness`
	// partyWords name a program, a company or a thing as often as a person.
	partyWords = "client driver tenant profile owner caller billing shipping"
)

// roleTerms gives the last words of a key, joined and in lower case. The longest term wins.
var roleTerms = func() map[string]role {
	terms := map[string]role{}
	for r, list := range map[role]string{
		roleAddress: "address addr adresse anschrift direccion indirizzo endereco adres shipto billto",
		roleAddressPart: `street streetaddress streetname addressline housenumber zip zipcode postcode postalcode
			strasse`,
		roleAuthorization: "authorization auth",
		roleBankAccount:   "bankaccount accountnumber routingnumber sortcode bban",
		roleBirthDate:     "dob birthdate birthday dateofbirth born bornon geburtsdatum",
		roleCard:          "card creditcard debitcard cardnumber cc ccn ccnum ccnumber pan americanexpress amex visa mastercard",
		roleCookie:        "cookie",
		roleEmail:         "email mail emailaddress",
		roleIBAN:          "iban internationalbankaccount",
		roleName: `firstname lastname middlename fullname givenname familyname surname forename maidenname
			nickname legalname preferredname fname lname nameoncard vorname nachname apellido apellidos prenom cognome
			sobrenome voornaam achternaam nazwisko`,
		roleUsername: "username userhandle screenname loginname gamertag login benutzername usuario",
		roleUserID:   "userid",
		roleMemberID: `mrn medicalrecord medicalrecordid healthrecord patientid patientnumber hospitalnumber hospitalno memberid membernumber
			membershipid membershipnumber subscriberid policynumber insuranceid insurancenumber healthplanid
			beneficiaryid beneficiarynumber medicare medicareid medicaid medicaidid`,
		roleThing: `brand product item model make manufacturer vendor company organization organisation org business
			merchant store restaurant hotel venue airline airport movie film album song title city town color colour
			category theme font file table column field variable project tool function service host pod namespace`,
		roleSpeech: "content text message utterance prompt completion input output parts answer reply question transcript",
		roleNationalID: `ssn socialsecurity socialinsurance nationalinsurance nationalid taxid taxnumber itin tin ein
			nino passport passportid driverlicense driverslicense driverlicence driverslicence drivinglicense
			drivinglicence idcard identitycard identitydocument aadhaar cpf dni bsn pesel personnummer`,
		rolePhone: "phone phonenumber telephone tel mobile cell cellphone fax msisdn whatsapp telefon",
		rolePIN:   "pin pincode cvv cvc securitycode verificationcode otp totp",
		roleSecret: `password passwd pwd pw passphrase passcode passwort passwordhash passwordconfirmation secret
			credential privatekey dbpass securityanswer mnemonic seedphrase`,
		roleAPIKey: `apikey secretkey accesskey accountkey signingkey encryptionkey masterkey licensekey
			subscriptionkey authkey accesstoken refreshtoken idtoken authtoken apitoken bearertoken sessiontoken`,
		roleToken:    "token jwt pass sig amzsignature googsignature osssignature qsignature hdnts sessionkey",
		roleBareName: "name displayname",
		roleNamePart: "first last middle given family full",
		rolePerson:   personWords + " user",
		roleParty:    partyWords,
		roleID: `orderid ordernumber orderno invoiceid invoicenumber trackingid trackingnumber transactionid
			shipmentid traceid spanid parentid requestid messageid eventid sku isbn ean gtin upc barcode`,
		roleVersion:    "version",
		roleProperties: "properties",
		roleNeutral: `type kind format description label status id country countrycode state province region
			createdat updatedat expiresat pagetoken nexttoken continuationtoken paginationtoken cursortoken
			synctoken idempotencytoken clienttoken requesttoken stoptoken eostoken firsttoken
			ipaddress macaddress`,
	} {
		for term := range strings.FieldsSeq(list) {
			terms[term] = r
		}
	}
	for person := range strings.FieldsSeq(personWords) {
		terms[person+"name"] = roleName
	}
	for party := range strings.FieldsSeq(partyWords) {
		terms[party+"name"] = roleParty
	}
	for term, r := range maps.Clone(terms) {
		if r == roleThing {
			terms[term+"name"] = roleThing
		}
	}
	return terms
}()

// unmistakableEndings count even when a key is written without word breaks.
var unmistakableEndings = []string{
	"password", "passphrase", "apikey", "secretkey", "privatekey", "accesstoken", "phonenumber", "cardnumber",
	"creditcard", "firstname", "lastname", "fullname", "emailaddress", "streetaddress", "dateofbirth",
}

// trailingWords leave a key's meaning as it was: card_number is a card.
var trailingWords = setOf("number numbers num no nr value values list raw plain plaintext header old new confirm")

// aboutWords make a key say something about a value instead of holding it: first_name_label.
var aboutWords = setOf(`label type kind format length hint placeholder field error message required valid verified
	status count id ids prefix source changed updated at match score column key mask masked pattern rule policy`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for text := range strings.FieldsSeq(words) {
		set[text] = true
	}
	return set
}

// roleOf reads a key by its last words, so that max_tokens, password_policy
// and cardinality mean nothing.
func roleOf(name string) role {
	var letters [maxKeyLength]byte
	var breaks [maxKeyLength]int
	joined, starts := letters[:0], breaks[:0]
	for i := range min(len(name), maxKeyLength) {
		c, before := name[i], at(name, i-1)
		if !isLetter(c) {
			continue
		}
		if !isLetter(before) || isUpper(c) && (isLower(before) || isLower(at(name, i+1)) && i+2 < len(name)) {
			starts = append(starts, len(joined))
		}
		joined = append(joined, c|0x20)
	}
	for len(starts) > 0 {
		if r := lastTermRole(joined, starts); r != roleNone {
			return r
		}
		last := starts[len(starts)-1]
		if !trailingWords[string(joined[last:])] {
			if aboutWords[string(joined[last:])] {
				return roleNone
			}
			return cmp.Or(endingRole(joined), qualifiedRole(joined, starts))
		}
		if len(starts) == 1 {
			return roleValue
		}
		joined, starts = joined[:last], starts[:len(starts)-1]
	}
	return roleNone
}

// lastTermRole looks up the last four words of a key, then the last three, and so on.
func lastTermRole(joined []byte, starts []int) role {
	for _, start := range starts[max(0, len(starts)-4):] {
		if r := termRole(joined[start:]); r != roleNone {
			return r
		}
	}
	return roleNone
}

// qualifiedRole reads keys such as phone_home and last_name_kana. It does so
// only for roles whose values are hard to mistake.
func qualifiedRole(joined []byte, starts []int) role {
	last := len(starts) - 1
	if r := lastTermRole(joined[:starts[last]], starts[:last]); r == rolePhone || r == roleNationalID || r == roleBirthDate || r == roleName {
		return r
	}
	for _, beginning := range [...]string{"firstname", "lastname", "givenname", "familyname", "fullname"} {
		if rest, ok := bytes.CutPrefix(joined, []byte(beginning)); ok && last == 0 && !aboutWords[string(rest)] {
			return roleName
		}
	}
	return roleNone
}

func termRole(term []byte) role {
	if r, ok := roleTerms[string(term)]; ok {
		return r
	}
	for _, suffix := range [...]string{"s", "es", "number"} {
		if stem := len(term) - len(suffix); stem > 2 && string(term[stem:]) == suffix {
			// "tokens" are a model's.
			if r := roleTerms[string(term[:stem])]; r != roleNone && r != roleToken {
				return r
			}
		}
	}
	return roleNone
}

func endingRole(joined []byte) role {
	for _, ending := range unmistakableEndings {
		if start := len(joined) - len(ending); start > 0 && string(joined[start:]) == ending {
			return roleTerms[ending]
		}
	}
	return roleNone
}
