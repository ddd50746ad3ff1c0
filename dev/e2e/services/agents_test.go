package services

func python(file string, p provider, r route) agent {
	return agent{files: []string{"python/shop.py", "python/" + file}, start: []string{"python", file}, provider: p, route: r, reasons: true}
}

func node(file string, r route) agent {
	return agent{files: []string{"node/package.json", "node/shop.ts", "node/" + file}, start: []string{"node", file}, provider: openAI, route: r, reasons: true}
}

var (
	onChat      = node("on-chat.ts", route{"/v1/chat/completions", chatCompletion(true), "choices.0.delta.content"})
	onAISDK     = node("on-ai-sdk.ts", route{"/api/chat", uiMessages, "delta"})
	onResponses = python("on_responses.py", openAI, route{"/chat", lastMessage, "reply"})
	onAnthropic = python("on_anthropic.py", anthropic, route{"/chat", allMessages, "delta.text"})
	onGemini    = python("on_gemini.py", google, route{"/chat", lastMessage, ""})
	onLangGraph = python("on_langgraph.py", openAI, route{"/chat", lastMessage, "reply.text"}).thoughtless()
	onAgentsSDK = python("on_agents_sdk.py", openAI, route{"/chat", allMessages, "reply"})
	inJava      = agent{
		files: []string{"java/Shop.java"}, start: []string{"java", "-XX:TieredStopAtLevel=1", "Shop"},
		provider: openAI, route: route{"/v1/chat/completions", chatCompletion(false), "choices.0.message.content"},
	}
)

func (a agent) thoughtless() agent {
	a.reasons = false
	return a
}
