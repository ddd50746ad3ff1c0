package record

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/surrogate"
)

// SecretVariable names the environment variable that keeps the surrogate key out of the store.
const SecretVariable = "BENCHCOL_SURROGATE_KEY"

const shortestSecret = 16

// KeyOf returns the library's one key. The library holds it, or else only a
// check of the secret that it comes from.
func KeyOf(ctx context.Context, library Library, secret string) (surrogate.Key, error) {
	key, proposed := surrogate.NewKey(secret), "key:"+rand.Text()
	if secret != "" {
		check := key.Sum("check", nil)
		proposed = "check:" + hex.EncodeToString(check[:])
	}
	if secret != "" && len(secret) < shortestSecret {
		return key, fmt.Errorf("%s must have at least %d characters", SecretVariable, shortestSecret)
	}
	stored, err := library.SurrogateKey(ctx, proposed)
	switch own, holdsKey := strings.CutPrefix(stored, "key:"); {
	case err != nil:
		return key, err
	case holdsKey && secret == "":
		return surrogate.NewKey(own), nil
	case holdsKey:
		return key, errors.New("this store has a surrogate key of its own: unset " + SecretVariable + ", or use a new store")
	case stored != proposed:
		return key, errors.New("set " + SecretVariable + " to the secret that this store was first recorded with")
	}
	return key, nil
}
