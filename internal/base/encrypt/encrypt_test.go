package encrypt

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func keyOf(t *testing.T, secret string) Key {
	t.Setenv(Variable, secret)
	key, err := KeyFromEnv()
	require.NoError(t, err)
	return key
}

func TestOnlyTheSameSecretOpensAFile(t *testing.T) {
	key := keyOf(t, "a secret of fair length")
	assert.NotContains(t, fmt.Sprintf("%v %+v %#v", key, key, key), "fair")
	encrypted, err := key.Encrypt([]byte("case text"))
	require.NoError(t, err)
	assert.NotContains(t, string(encrypted), "case text")

	plain, err := keyOf(t, "a secret of fair length\r\n").Decrypt(encrypted)
	require.NoError(t, err)
	assert.Equal(t, "case text", string(plain))

	_, err = keyOf(t, "another secret as long").Decrypt(encrypted)
	assert.ErrorContains(t, err, Variable+" is not the key")
	_, err = key.Decrypt([]byte("case text\n"))
	assert.EqualError(t, err, "the file is damaged, or is not one that benchcol encrypted")
}

func TestAMissingOrShortSecretIsNamed(t *testing.T) {
	t.Setenv(Variable, " ")
	_, err := KeyFromEnv()
	assert.ErrorIs(t, err, ErrNoKey)
	t.Setenv(Variable, "hunter2")
	_, err = KeyFromEnv()
	assert.ErrorContains(t, err, "at least 16 characters")
}
