package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

// Credential is a bench key, a run token or a browser's session, less its secret.
type Credential struct {
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Scopes []string `json:"scopes"`
	// Claims describe the job that a run token was issued to, or the key that a
	// session stands for. A key has none.
	Claims    string    `json:"-"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	RevokedAt time.Time `json:"revokedAt,omitzero"`
}

// An expired run token or session is kept for a while, so that its refusal can say why.
const keepExpiredTokens = 24 * time.Hour

// AddCredential stores a credential under the hash of its secret.
func (s *Store) AddCredential(ctx context.Context, c Credential, secretHash string) error {
	var expires int64
	if !c.ExpiresAt.IsZero() {
		expires = c.ExpiresAt.UnixNano()
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM credentials WHERE claims <> '' AND expires_at < $1`, time.Now().Add(-keepExpiredTokens).UnixNano())
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `
			INSERT INTO credentials (id, secret_hash, name, scopes, claims, created_at, expires_at, revoked_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, 0)`,
			c.ID, secretHash, c.Name, strings.Join(c.Scopes, " "), c.Claims, c.CreatedAt.UnixNano(), expires)
		return err
	})
}

// Credential finds a credential by the hash of its secret, or gives ErrNotFound.
func (s *Store) Credential(ctx context.Context, secretHash string) (Credential, error) {
	found, err := s.credentials(ctx, `secret_hash = $1`, secretHash)
	if err != nil {
		return Credential{}, err
	}
	if len(found) == 0 {
		return Credential{}, fmt.Errorf("credential: %w", ErrNotFound)
	}
	return found[0], nil
}

// Keys lists the bench keys, oldest first, with the expired and revoked ones.
func (s *Store) Keys(ctx context.Context) ([]Credential, error) {
	return s.credentials(ctx, `claims = ''`)
}

func (s *Store) credentials(ctx context.Context, condition string, args ...any) (found []Credential, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var c Credential
		var scopes string
		var created, expires, revoked int64
		err := row.Scan(&c.ID, &c.Name, &scopes, &c.Claims, &created, &expires, &revoked)
		c.Scopes, c.CreatedAt, c.ExpiresAt, c.RevokedAt = strings.Fields(scopes), timeOrNever(created), timeOrNever(expires), timeOrNever(revoked)
		found = append(found, c)
		return err
	}, `SELECT id, name, scopes, claims, created_at, expires_at, revoked_at FROM credentials WHERE `+condition+` ORDER BY created_at, id`, args...)
	if err != nil {
		return nil, fmt.Errorf("read credentials: %w", err)
	}
	return found, nil
}

func timeOrNever(nanoseconds int64) time.Time {
	if nanoseconds == 0 {
		return time.Time{}
	}
	return time.Unix(0, nanoseconds).UTC()
}

// RevokeCredential ends a credential for good, or gives ErrNotFound. Revoking it
// again changes nothing.
func (s *Store) RevokeCredential(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		found, err := changesRow(ctx, tx,
			`UPDATE credentials SET revoked_at = CASE WHEN revoked_at = 0 THEN $1 ELSE revoked_at END WHERE id = $2`, time.Now().UnixNano(), id)
		if err == nil && !found {
			return fmt.Errorf("a key with that id: %w", ErrNotFound) // not quoted, since it may be the secret
		}
		return err
	})
}

// changesRow runs a statement, and says whether it touched any row.
func changesRow(ctx context.Context, tx *sql.Tx, statement string, args ...any) (bool, error) {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}
