package tape

import (
	"maps"
	"os"
	"slices"
)

// DummyKey is what a worker has in place of a provider's key, when no call may go live.
const DummyKey = "benchcol-offline-no-key"

// standInPrefix and a key's variable make what a worker has while the tools are held.
const standInPrefix = "benchcol-stand-in-for-"

// provider is how clients find one. The first variable of each list is the provider's own.
type provider struct {
	urls, keys []string
	standard   string
	// path is the base URL on the tape.
	path string
}

var providers = map[string]provider{
	"openai": {[]string{"OPENAI_BASE_URL", "OPENAI_API_BASE"}, []string{"OPENAI_API_KEY"}, "https://api.openai.com/v1", "openai/v1"},
	"anthropic": {
		[]string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"}, []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
		"https://api.anthropic.com", "anthropic",
	},
	"gemini": {
		[]string{"GOOGLE_GEMINI_BASE_URL"}, []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"},
		"https://generativelanguage.googleapis.com", "gemini",
	},
}

// otherKeys would let an agent that gets past the tape spend money, and run tools.
var otherKeys = []string{
	"OPENAI_ADMIN_KEY", "AZURE_OPENAI_API_KEY", "AZURE_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "AI_GATEWAY_API_KEY", "OPENROUTER_API_KEY",
	"MISTRAL_API_KEY", "GROQ_API_KEY", "DEEPSEEK_API_KEY", "XAI_API_KEY", "COHERE_API_KEY", "TOGETHER_API_KEY",
}

// jobKeys gives the keys that this process has, by variable.
func jobKeys() map[string]string {
	names, keys := slices.Clone(otherKeys), map[string]string{}
	for _, p := range providers {
		names = append(names, p.keys...)
	}
	for _, name := range names {
		if key := os.Getenv(name); key != "" {
			keys[name] = key
		}
	}
	return keys
}

func dummyKeys() (env []string) {
	keys := jobKeys()
	for _, p := range providers {
		keys[p.keys[0]] = "" // no client starts without one
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		env = append(env, name+"="+DummyKey)
	}
	return env
}

func standInKeys() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(jobKeys())) {
		env = append(env, name+"="+standInPrefix+name)
	}
	return env
}

// Environment points a worker's clients at the server, and replaces the keys that they are not to have.
func (s *Server) Environment() (env []string) {
	for _, p := range providers {
		for _, name := range p.urls {
			env = append(env, name+"="+s.url+p.path)
		}
	}
	slices.Sort(env)
	return append(env, s.keys...)
}
