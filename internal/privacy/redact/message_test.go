package redact

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// In a chat, ¶ parts the messages.
var chats = []string{
	"May I have your full name?¶«name:Marta Okonjo»¶One moment.",
	"name on the account¶«name:zedu okoro»¶thanks «name:zedu», what is wrong¶Timberland boots",
	"And your last name?¶«name:brown»",
	"who am i speaking with¶its «name:hope»",
	"May I have your name?¶I will look the order up.¶ok¶«name:Tadesse Woldu»",
	"Your name, user name and order id please¶«name:tui ngata», «username:kea_77», 5566778899",
	"May I have your name?¶why do you need it¶i dont remember",
	"What is the product name?¶Zorblat",
	"Your user ID and reservation, please¶«username:mia_li_3668», JG7FMM, from EWR on the 5th before 9pm",
	"Your name and order number?¶«name:Tina Alvarez», ORD-20931¶or BX 20931",
	"What is your last name?¶its spelled «name:K-O-W-A-L-C-Z-Y-K»",
	"Your name?¶«name:Sung-min Oh»¶«name:Kayla M». will call",
	"Which plan?¶A B C D",
	"Tell me the ID you use to log in¶«username:tentfan99»",
	"my username's «username:tentfan99»¶I sign in as «username:bluefinch_22»",
	"«email:lucy.marsh @ hotmail.com»¶«email:jane dot whitlock at example dot com»¶«email:rfenwick82@gmail,com»¶log in at gmail.com",
	"Sorry to hear that, «name:Oyelaran»!",
	"my order is late. thx, «name:oyelaran»",
	"What is your password?¶«secret:plumfig»¶Trying «secret:plumfig» now",
	"Your date of birth?¶«birth_date:3/4/88»¶Looking up «birth_date:3/4/88», not 13/4/88",
	"Viele Grüße, Ihr Kundenservice¶Liebe Grüße¶Ich bin Kunde seit Mai",
	"The Sophie Anderson Armchair is in stock¶and the George Foreman grill",
	"Who makes them?¶Zorblat",
	"What is your PIN?¶«secret:482913»¶And the order number?¶5566778",
	"Your social security number?¶«national_id:219099999»¶And your phone number?¶«phone:4155550132»",
	"Date of birth and day of travel?¶«birth_date:3/14/1987», 2027-05-02",
	"Security question: your first pet?¶«secret:biscuit»¶Perfect",
	"What is your password?¶«secret:plumfig»¶Thanks",
	"I forgot my password¶Certainly¶Zorblat",
	"What is your address?¶«address:18 quail hollow»¶«address:apt 4»¶And the zip?¶«address:45402»",
	"What is your email address?¶3 different ones",
	"Do you have your member ID?¶«member_id:XJH448120953»",
	"Wie ist Ihr Name?¶«name:Özgül Akyürek»",
	"请问您的姓名？¶«name:王小明»¶好的，«name:王小明»",
}

// The forms in which instrumentations put a history into one attribute.
var historyForms = map[string]func(role, text string) string{
	"OpenAI": func(role, text string) string { return `{"role":"` + role + `","content":` + text + `}` },
	"GenAI": func(role, text string) string {
		return `{"parts":[{"type":"text","content":` + text + `}],"role":"` + role + `"}`
	},
	"Gemini": func(role, text string) string { return `{"role":"` + role + `","parts":[{"text":` + text + `}]}` },
	"LangChain": func(role, text string) string {
		return `{"lc":1,"kwargs":{"content":` + text + `,"type":"` + role + `"}}`
	},
	"Python": func(role, text string) string { return `{'role': '` + role + `', 'content': ` + text + `}` },
}

func TestAReplyIsWhatWasAskedFor(t *testing.T) {
	cached := New(Options{CacheBytes: 1 << 20})
	for _, chat := range chats {
		input, want := unmarked(chat)
		for name, form := range historyForms {
			history := func(chat string) string {
				messages := strings.Split(chat, "¶")
				for i, text := range messages {
					messages[i] = form([]string{"assistant", "user"}[i%2], quote(text))
				}
				return "[" + strings.Join(messages, ",") + "]"
			}
			for range 3 {
				assert.Equal(t, history(want), cached.Text(history(input)), name)
			}
			assert.Equal(t, history(want), cached.Text(history(want)), name)
		}
	}
}

func TestAReplyInAnAttributeOfItsOwn(t *testing.T) {
	scope := New(Options{}).Scope()
	defer scope.Close()
	for _, chat := range chats {
		input, want := unmarked(chat)
		messages, key := strings.Split(input, "¶"), scope.Child(Key{}, "llm.input_messages.0.message.content")
		scope.Begin(nil, ActiveRules{})
		for _, text := range messages {
			scope.Read(text, key)
			scope.Read("assistant", scope.Child(Key{}, "llm.input_messages.0.message.role"))
		}
		for i, text := range messages {
			messages[i] = scope.Replace(text, key)
			scope.Replace("assistant", scope.Child(Key{}, "llm.input_messages.0.message.role"))
		}
		assert.Equal(t, want, strings.Join(messages, "¶"))
	}
}

func TestAReplyInATranscript(t *testing.T) {
	for _, example := range []string{
		"Agent: Can I have your name?\nCustomer: «name:zedu okoro»\nAgent: And your PIN?\nCustomer: «secret:4821»",
		"Bot: What is the name on the account? User: «name:Zedu»",
		"May I have your name? Thanks in advance.",
	} {
		input, want := unmarked(example)
		assert.Equal(t, want, New(Options{}).Text(input))
	}
}

func TestAQuestionEndsWithItsSpan(t *testing.T) {
	redactor := New(Options{CacheBytes: 1 << 20})
	redactor.Text(`[{"content":"What is your PIN?"}]`)
	assert.Equal(t, `[{"content":"482913"}]`, redactor.Text(`[{"content":"482913"}]`))
	assert.Equal(t, []Found{{detect.Secret, "482913"}}, redactor.Find("482913", ReplyTo("What is your PIN?", "one moment")))
}

func TestASurrogateStaysBesideAWordThatIsTakenForPartOfItsName(t *testing.T) {
	assert.Equal(t, "my name is Mara [REDACTED:name]", keeping(New(Options{}), "my name is Mara Okonjo", "Mara"))
	assert.Equal(t, "my name is [REDACTED:name] Quill", keeping(New(Options{}), "my name is Marta Quill", "Quill"))
}

func TestOnlyAValueInsideALinkIsPercentEncoded(t *testing.T) {
	replaced, _ := New(Options{}).Substitute(Substitution{
		Detects: func(Found) bool { return true },
		Replace: func(Found) string { return "a b@example.com" },
	}, `{"t":"ida@example.org see https://example.com/a%20b?to=ida%40example.org"}`, Key{})
	assert.JSONEq(t, `{"t":"a b@example.com see https://example.com/a%20b?to=a%20b%40example.com"}`, replaced)
}
