package store

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

func TestDisplayDropsSecrets(t *testing.T) {
	for location, want := range map[string]string{
		"some folder/bench.db":                                 "some folder/bench.db",
		"postgres://app:hush@localhost:5/db\n":                 "postgres://app@localhost:5/db",
		"postgresql://app:hu@sh@localhost/db?sslmode=require":  "postgresql://app@localhost/db?sslmode=require",
		"postgres://localhost/db?password=hush&sslpassword=hu": "postgres://localhost/db",
		"postgres:///db?host=/run/postgresql":                  "postgres:///db?host=/run/postgresql",
		"postgres://app:12/hush@localhost/db":                  "(invalid)",

		"postgres://localhost/db?chunks=s3://b/p&s3_access_key_id=id&s3_secret_access_key=hu+sh/": "postgres://localhost/db?chunks=s3://b/p",
	} {
		assert.Equal(t, want, Display(location))
	}
}

func TestBadLocationsAreExplainedWithoutTheirSecrets(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	const server = "postgres://app:hush@localhost/db?"
	for location, want := range map[string]string{
		"mysql://app:hush@localhost/db":                            "not a mysql:// URL",
		"app:hush@localhost/db?next=x://":                          "malformed",
		"postgres://app:12/hush@localhost/db":                      "percent-encode",
		"postgres://app:12?hush=1@localhost/db":                    "percent-encode",
		"postgres://app:12#hush@localhost/db":                      "percent-encode",
		"postgres://app:hush%zz@localhost/db":                      "percent-encode",
		"postgres://localhost/db?password=a&hush":                  "percent-encode",
		"postgres:/app:hush@localhost/db":                          "as a URL",
		"host=localhost password=hush":                             "as a URL",
		server + "sslmode=perhaps":                                 "sslmode is invalid",
		server + "pool_max_conns=1":                                "at least 2",
		server + "chunks=bucket":                                   "must be s3://bucket",
		server + "chunks=s3://id:hush%40bucket":                    "must be s3://bucket",
		server + "s3_region=north":                                 "needs chunks=",
		server + "chunks=s3://bucket&s3_secret=hush":               `unknown parameter "s3_secret"`,
		server + "chunks=s3://bucket&s3_secret_access_key=hush":    "both",
		server + "chunks=s3://bucket&s3_endpoint=localhost:9":      "must be https://host",
		server + "chunks=s3://bucket&s3_credentials=hush":          "can only be iam",
		server + "chunks=s3://bucket&s3_endpoint=http://localhost": "needs credentials",
	} {
		_, err := Open(t.Context(), location)
		require.ErrorContains(t, err, want, location)
		assert.NotContains(t, err.Error(), "hush", location)
	}
}

func TestServersThatRefuseAreExplainedWithoutSecrets(t *testing.T) {
	needs(t, storetest.Postgres, storetest.PostgresS3)
	location := servers.NewStore(t)
	refused := map[string]string{
		strings.Replace(location, "@", "wrong@", 1):            "password authentication failed",
		strings.Replace(location, "/postgres?", "/absent?", 1): `database "absent" does not exist`,
	}
	if servers.Objects != nil {
		refused[location+"wrong"] = "bucket bench: "
		refused[location+"&chunks=s3://absent"] = "bucket absent: it does not exist"
	}
	for location, want := range refused {
		_, err := Open(t.Context(), location)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), storetest.Password)
	}
}
