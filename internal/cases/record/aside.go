package record

import (
	"regexp"
	"slices"
	"strings"
)

// A chat's interface makes model calls of its own, which answer no user. Only their prompts give them away.

var (
	titleTask = regexp.MustCompile(`(?s)\b(generat|creat|writ|giv|suggest|produc|provid|come up|mak|summari[sz])\w*\b[^.]{0,60}\btitles?\b.{0,160}\b(chat|conversation|thread|session|(first|user's|following) message)|` +
		`\b(name|title) (this|the|a) (chat|conversation|thread|session)\b|\b(chat|conversation|thread|session) title\b|\btitle generator\b|` +
		`\b(titel|titre|título|titolo)\b.{0,80}(gespräch|unterhaltung|conversa|chat)|(对话|会话|会話).{0,30}(标题|タイトル)`)
	// sideTask must be a prompt's first sentence, since an agent's own may ask for such things in passing.
	sideTask = regexp.MustCompile(`^[^.\n]{0,80}\b((suggest|generat|propos|predict)\w* [^.\n]{0,40}(follow-?up|next) (question|prompt|message|suggestion)|` +
		`safe or unsafe|content moderat|(is|as) (toxic|harmful)|summari[sz]e (this|the following) (exchange|conversation|chat)|extract [^.\n]{0,30}memories)`)
)

func (c *modelCall) readIsAside() bool {
	const longestTitle, opening = 120, 400
	if c.inGuardrail {
		return true
	}
	answer := c.answer()
	calls := answer.Calls()
	if len(calls) > 1 {
		return false
	}
	lower := func(text string) string { return strings.ToLower(strings.TrimSpace(text[:min(len(text), opening)])) }
	namesChat := func(text string) bool {
		return mentions(text, "tit", "tít", "name th", "标题", "タイトル") && titleTask.MatchString(text)
	}
	system, request := lower(c.system()), c.request().List
	if len(calls) == 1 { // a title may come as a structured answer
		return namesChat(system) && len(c.definitions()) <= 1 && strings.Contains(strings.ToLower(calls[0].Tool+calls[0].Value.Text), "title")
	}
	isShort := len(textOf(answer.List...)) <= longestTitle
	isTitle := isShort && (namesChat(system) || (len(request) > 0 && isPrompt(request, len(request)-1) && namesChat(lower(userText(request)))))
	return (isTitle || (mentions(system, "follow", "next", "safe", "moderat", "toxic", "harmful", "summari", "memories") && sideTask.MatchString(system))) &&
		len(c.definitions()) == 0
}

// mentions spares most texts the cost of a pattern.
func mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
