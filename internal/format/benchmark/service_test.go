package benchmark

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	started = `"start": ["npm", "start"], "url": "http://localhost:${PORT}/chat", `
	running = `"url": "http://agent:3000/chat", `
)

func serviceWith(members string) string {
	return `{"manifestVersion": 1, "entry": {"http": {` + members + `}}}`
}

func TestAServicesMistakesAreNamed(t *testing.T) {
	const openAI = `"format": "openai"`
	for members, want := range map[string]string{
		openAI:                               "entry.http.url must start with http://",
		`"url": "localhost:3000", ` + openAI: "entry.http.url must start with http://",
		`"url": "http://${env:HOST}/", ` + openAI:                                         "a plain host",
		`"url": "http://agent${SESSION}/", ` + openAI:                                     "a plain host",
		`"url": "http://agent/${MESSAGE}", ` + openAI:                                     "entry.http.url has ${MESSAGE}, and may have ${PORT} ${SESSION}",
		`"url": "http://agent:${PORT}/", ` + openAI:                                       `needs "start"`,
		`"start": ["a"], ` + running + openAI:                                             `names agent, but the service of "start" runs on this machine`,
		`"start": [], ` + running + openAI:                                                "entry.http.start must start with a program",
		`"listen": ":1", ` + started + openAI:                                             "is for a service that is running already",
		`"listen": "4141", ` + running + openAI:                                           "must be a host and a port",
		`"url": "https://agent.example.com/chat", ` + openAI:                              "may be a deployed service",
		`"url": "http://192.0.2.1/chat", ` + openAI:                                       "may be a deployed service",
		started + `"format": "template", "body": "${MESSAGE"`:                             "entry.http.body has ${…}",
		started + `"answer": "a"`:                                                         `needs "format"`,
		started + `"format": "grpc"`:                                                      `entry.http.format is "grpc"`,
		started + `"format": "template"`:                                                  `needs "body"`,
		started + openAI + `, "body": []`:                                                 "must be an object",
		started + openAI + `, "answer": "a"`:                                              `needs "format": "template"`,
		started + openAI + `, "headers": {"a b": "c"}`:                                    `has "a b"`,
		started + openAI + `, "headers": {"a": "${TOKEN}"}`:                               "entry.http.headers.a has ${TOKEN}",
		started + `"format": "template", "body": {"a": ["${MESAGE}"]}`:                    "entry.http.body has ${MESAGE}, and may have ${MESSAGE} ",
		started + `"format": "template", "body": "${MESSAGE}", "answer": "a."`:            "not a dot path",
		started + openAI + `}}, "endState": {}, "tools": {"a": {`:                         `endState needs its own "module" or "command"`,
		started + openAI + `}}, "stores": [{"name": "m", "reset": {}}], "tools": {"a": {`: `stores.0.reset needs its own "module"`,
	} {
		_, err := ParseManifest([]byte(serviceWith(members)))
		assert.ErrorContains(t, err, want, members)
	}
}

func TestTheSchemaOfAServiceAgreesWithItsReader(t *testing.T) {
	schema, err := load(t, ManifestName).Resolve(nil)
	require.NoError(t, err)
	const service = `"http": {` + started + `"format": "openai"}`
	for text, valid := range map[string]bool{
		serviceWith(started + `"format": "ai-sdk", "body": {"model": "m"}, "headers": {"a": "${env:A}"}`): true,
		serviceWith(running + `"format": "template", "body": ["$${X}"], "answer": "a.0", "listen": ":1"`): true,
		serviceWith(started + `"format": "template"`):                                                     false,
		serviceWith(started + `"format": "openai", "body": 1`):                                            false,
		serviceWith(started + `"format": "openai", "answer": "a"`):                                        false,
		serviceWith(started + `"format": "openai", "listen": ":1"`):                                       false,
		manifestWith(`"endState": {` + service + `}`):                                                     false,
		`{"manifestVersion": 1, "entry": {"module": "a.ts", ` + service + `}}`:                            false,
	} {
		assertBothSay(t, valid, schema, ParseManifest, text)
	}
}

func TestWhichRequestsCarryTheEarlierTurns(t *testing.T) {
	for members, want := range map[string]bool{
		`"format": "openai"`: true,
		`"format": "ai-sdk"`: true,
		`"format": "ai-sdk", "body": {"messages": null, "message": "${UI_MESSAGE}"}`:                false,
		`"format": "template", "body": {"q": "${MESSAGE}", "id": "${SESSION}", "text": "$${CHAT}"}`: false,
		`"format": "template", "body": {"q": "${MESSAGE}", "earlier": {"turns": "${HISTORY}"}}`:     true,
		`"format": "template", "body": "${INPUT}"`:                                                  true,
	} {
		manifest, err := ParseManifest([]byte(serviceWith(started + members)))
		require.NoError(t, err)
		assert.Equal(t, want, manifest.Entry.HTTP.SendsHistory(), members)
	}
}
