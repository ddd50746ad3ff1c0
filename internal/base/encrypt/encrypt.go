// Package encrypt protects case text that leaves the machine, such as the
// committed bundle. Its files are age files, which `age --decrypt` opens too.
package encrypt

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"filippo.io/age"
)

// Variable is the environment variable that holds the secret.
const Variable = "BENCHCOL_BUNDLE_KEY"

const (
	// A committed file can be guessed at offline for ever.
	minSecretLength = 16
	// scrypt's cost is 2 to this power. A file that asks for much more is
	// damaged, and is refused before it takes gigabytes.
	workFactor    = 16
	maxWorkFactor = 18
)

// ErrNoKey means that Variable is unset or blank.
var ErrNoKey = errors.New(Variable + " is not set")

// Key is the team's one secret. Printing it shows nothing of the secret.
type Key struct {
	secret *string
}

// KeyFromEnv reads Variable. Space around it is dropped, since a secret that
// is pasted into a CI system often gains a line break.
func KeyFromEnv() (Key, error) {
	secret := strings.TrimSpace(os.Getenv(Variable))
	switch {
	case secret == "":
		return Key{}, ErrNoKey
	case len(secret) < minSecretLength:
		return Key{}, fmt.Errorf("%s must have at least %d characters; `openssl rand -base64 32` makes a good one", Variable, minSecretLength)
	}
	return Key{&secret}, nil
}

// Encrypt gives different bytes each time.
func (k Key) Encrypt(plain []byte) ([]byte, error) {
	recipient, err := age.NewScryptRecipient(*k.secret)
	if err != nil {
		return nil, err
	}
	recipient.SetWorkFactor(workFactor)
	var out bytes.Buffer
	writer, err := age.Encrypt(&out, recipient)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(plain)
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// Decrypt returns nothing unless every byte is as it was written.
func (k Key) Decrypt(encrypted []byte) ([]byte, error) {
	identity, err := age.NewScryptIdentity(*k.secret)
	if err != nil {
		return nil, err
	}
	identity.SetMaxWorkFactor(maxWorkFactor)
	reader, err := age.Decrypt(bytes.NewReader(encrypted), identity)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		return nil, fmt.Errorf("%s is not the key that it was written with, or the file is damaged", Variable)
	}
	var plain []byte
	if err == nil {
		plain, err = io.ReadAll(reader)
	}
	if err != nil {
		// age's own message quotes the file, which might not be encrypted at all.
		return nil, errors.New("the file is damaged, or is not one that benchcol encrypted")
	}
	return plain, nil
}
