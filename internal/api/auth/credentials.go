package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/store"
)

// A prefix lets a secret scanner know a credential that has leaked.
const (
	keyPrefix   = "benchcol_key_"
	tokenPrefix = "benchcol_run_"
)

const maxLifetime = 100 * 365 * 24 * time.Hour

// Store keeps credentials by the hash of their secret. One that it does not have
// is store.ErrNotFound.
type Store interface {
	AddCredential(ctx context.Context, credential store.Credential, secretHash string) error
	Credential(ctx context.Context, secretHash string) (store.Credential, error)
	RevokeCredential(ctx context.Context, id string) error
}

// Issued is a new credential with its secret, which is stored nowhere.
type Issued struct {
	store.Credential
	Secret string `json:"key"`
}

// CreateKey makes a bench key. With a lifetime of zero it never expires.
func CreateKey(ctx context.Context, db Store, name string, scopes []string, lifetime time.Duration) (Issued, error) {
	if strings.TrimSpace(name) == "" {
		return Issued{}, errors.New("a key needs a name that says who holds it")
	}
	if len(scopes) == 0 {
		return Issued{}, errors.New("a key needs a scope: " + JoinScopes(Scopes, ", "))
	}
	for _, scope := range scopes {
		if !slices.Contains(Scopes, Scope(scope)) {
			return Issued{}, fmt.Errorf("scope %q must be one of %s", scope, JoinScopes(Scopes, ", "))
		}
	}
	if lifetime < 0 || lifetime > maxLifetime {
		return Issued{}, fmt.Errorf("the key's lifetime is %s, and must be from 0 to 100 years", lifetime)
	}
	return issue(ctx, db, keyPrefix, store.Credential{Name: name, Scopes: slices.Compact(slices.Sorted(slices.Values(scopes)))}, lifetime)
}

func issue(ctx context.Context, db Store, prefix string, credential store.Credential, lifetime time.Duration) (Issued, error) {
	credential.ID = "key_" + strings.ToLower(rand.Text()[:16])
	credential.CreatedAt = time.Now().UTC()
	if lifetime > 0 {
		credential.ExpiresAt = credential.CreatedAt.Add(lifetime)
	}
	secret := prefix + rand.Text() + rand.Text()
	if err := db.AddCredential(ctx, credential, hashSecret(secret)); err != nil {
		return Issued{}, fmt.Errorf("store the credential: %w", err)
	}
	return Issued{credential, secret}, nil
}

// hashSecret needs neither salt nor stretching, since a secret is 260 random bits.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Authenticate names the holder of a secret. It asks the store each time, so a
// revocation reaches every replica at once. exchange may be nil.
func Authenticate(ctx context.Context, db Store, exchange *Exchange, secret string) (Caller, error) {
	if secret == "" {
		return Caller{}, refuse("no credential was sent: send a bench key or a run token as `Authorization: Bearer ...`")
	}
	if !strings.HasPrefix(secret, keyPrefix) && !strings.HasPrefix(secret, tokenPrefix) {
		return Caller{}, refuse("the credential is neither a bench key nor a run token")
	}
	credential, err := findLive(ctx, db, hashSecret(secret))
	if err != nil {
		return Caller{}, err
	}
	caller := holderOf(credential)
	if credential.Claims == "" {
		return caller, nil
	}
	if err := json.Unmarshal([]byte(credential.Claims), &caller.Job); err != nil {
		return Caller{}, err
	}
	if exchange == nil || caller.Job.RepositoryID != exchange.link.RepositoryID {
		return Caller{}, refuse("the run token is for a repository that is not linked to this server")
	}
	caller.Owner = "github:" + caller.Job.RepositoryID + ":" + caller.Job.RunID
	return caller, nil
}

func findLive(ctx context.Context, db Store, secretHash string) (store.Credential, error) {
	credential, err := db.Credential(ctx, secretHash)
	switch {
	case errors.Is(err, store.ErrNotFound):
		err = refuse("the credential is unknown to this server")
	case err != nil:
	case !credential.RevokedAt.IsZero():
		err = refuse("the credential was revoked at %s", credential.RevokedAt.Format(time.RFC3339))
	case !credential.ExpiresAt.IsZero() && !time.Now().Before(credential.ExpiresAt):
		err = refuse("the credential expired at %s", credential.ExpiresAt.Format(time.RFC3339))
	}
	return credential, err
}

func holderOf(credential store.Credential) Caller {
	return Caller{Owner: credential.ID, Name: credential.Name, Scopes: convert[Scope](credential.Scopes)}
}
