package auth

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/store"
)

// A session stands for a key in a browser, so that no cookie holds the key. It
// opens the viewer alone, and ends with its key.
const (
	sessionPrefix   = "benchcol_web_"
	sessionLifetime = 7 * 24 * time.Hour
)

type sessionClaims struct {
	KeyHash string `json:"keyHash"`
}

// OpenSession takes a key that Authenticate has accepted.
func OpenSession(ctx context.Context, db Store, key string) (Issued, error) {
	claims, err := json.Marshal(sessionClaims{hashSecret(key)})
	if err != nil {
		return Issued{}, err
	}
	return issue(ctx, db, sessionPrefix, store.Credential{Claims: string(claims)}, sessionLifetime)
}

// ResumeSession names the holder of the key that a session was opened with.
func ResumeSession(ctx context.Context, db Store, secret string) (Caller, error) {
	session, err := findSession(ctx, db, secret)
	if err != nil {
		return Caller{}, err
	}
	var claims sessionClaims
	if err := json.Unmarshal([]byte(session.Claims), &claims); err != nil {
		return Caller{}, err
	}
	key, err := findLive(ctx, db, claims.KeyHash)
	if err != nil {
		return Caller{}, err
	}
	caller := holderOf(key)
	caller.SignedIn = true
	return caller, nil
}

// EndSession takes a session that has ended already for done.
func EndSession(ctx context.Context, db Store, secret string) error {
	session, err := findSession(ctx, db, secret)
	if err == nil {
		return db.RevokeCredential(ctx, session.ID)
	}
	if errors.Is(err, errSessionEnded) {
		return nil
	}
	return err
}

var errSessionEnded = refuse("your session has ended")

func findSession(ctx context.Context, db Store, secret string) (store.Credential, error) {
	if !strings.HasPrefix(secret, sessionPrefix) {
		return store.Credential{}, errSessionEnded
	}
	session, err := findLive(ctx, db, hashSecret(secret))
	if _, isRefusal := errors.AsType[*Refusal](err); isRefusal {
		err = errSessionEnded
	}
	return session, err
}
