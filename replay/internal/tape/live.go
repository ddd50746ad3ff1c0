package tape

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

const idleTimeout = 90 * time.Second

// Live is the way to the real providers.
type Live struct {
	model string
	bases map[string]*url.URL
	// unnamed has the providers whose base URL nobody gave, and that get no key but the job's own for them.
	unnamed   map[string]bool
	keys      map[string]string
	transport *http.Transport
}

// NewLive finds the providers as the agent's clients would have. A model that is
// not empty replaces the one that the agent asks for.
func NewLive(model string) (*Live, error) {
	const mostIdle = 64 // a connection for each worker
	l := &Live{model: model, bases: map[string]*url.URL{}, keys: jobKeys(), transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: mostIdle, IdleConnTimeout: idleTimeout, WriteBufferSize: 64 << 10,
	}}
	for name, p := range providers {
		variable := firstSet(p.urls)
		text := p.standard
		if variable != "" {
			text = os.Getenv(variable)
		}
		base, err := url.Parse(text)
		if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
			return nil, fmt.Errorf("%s is not an http or https URL", variable)
		}
		if base.Path, base.RawPath = strings.TrimRight(base.Path, "/"), ""; name == "anthropic" {
			base.Path = strings.TrimSuffix(base.Path, "/v1") + "/v1"
		}
		l.bases[name] = base
	}
	return l, nil
}

// NamedProviders is NewLive for an agent that may have a provider of its own in mind, such as
// in a .env file. Its key must not end up at another one.
func NamedProviders() (*Live, error) {
	l, err := NewLive("")
	if err != nil {
		return nil, err
	}
	l.unnamed = map[string]bool{}
	var isAnyNamed bool
	for name, p := range providers {
		l.unnamed[name] = firstSet(p.urls) == ""
		isAnyNamed = isAnyNamed || !l.unnamed[name] || firstSet(p.keys) != ""
	}
	if !isAnyNamed {
		return nil, errors.New("the environment names no model provider: export OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, " +
			"or OPENAI_BASE_URL for a server of your own; a .env file that only the agent reads is not enough")
	}
	return l, nil
}

func firstSet(variables []string) string {
	for _, name := range variables {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

// withoutKeys is for a provider's error, which may quote the key that it got. The agent's errors are stored.
func (l *Live) withoutKeys(text []byte) []byte {
	const shortest = 16 // a shorter one is a word for a server that wants none
	for name, key := range l.keys {
		if len(key) >= shortest {
			text = bytes.ReplaceAll(text, []byte(key), []byte(standInPrefix+name))
		}
	}
	return text
}

// address points a request at its provider, with the real key for a stand-in.
func (l *Live) address(out *http.Request, providerName, endpoint string) error {
	base := l.bases[providerName]
	if base == nil {
		return errors.New("the path names no provider")
	}
	p, hasJobsKey := providers[providerName], false
	realKey := func(credential string) string {
		if before, name, isStandIn := strings.Cut(credential, standInPrefix); isStandIn && (!l.unnamed[providerName] || slices.Contains(p.keys, name)) {
			credential = before + l.keys[name]
		}
		hasJobsKey = hasJobsKey || slices.ContainsFunc(p.keys, func(name string) bool { return l.keys[name] != "" && strings.HasSuffix(credential, l.keys[name]) })
		return credential
	}
	for _, name := range []string{"Authorization", "X-Api-Key", "Api-Key", "X-Goog-Api-Key"} {
		if credential := out.Header.Get(name); credential != "" {
			out.Header.Set(name, realKey(credential))
		}
	}
	query := out.URL.Query()
	if query.Has("key") {
		query.Set("key", realKey(query.Get("key")))
	}
	if l.unnamed[providerName] && !hasJobsKey {
		return unfit(fmt.Sprintf("the agent calls a provider that the environment does not name, so its key was not sent to %s: "+
			"export %s with that key, or %s", base.Host, p.keys[0], p.urls[0]))
	}
	for name, values := range base.Query() {
		query[name] = values
	}
	out.URL, out.Host = &url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path + "/" + endpoint, RawQuery: query.Encode()}, ""
	out.Header.Del("Accept-Encoding") // so that the transport decodes what is read here
	return nil
}
