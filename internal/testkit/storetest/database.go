package storetest

import (
	"context"
	"fmt"
	"net/url"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Database is a PostgreSQL server.
type Database struct {
	server
	port string
}

func startDatabase() (*Database, error) {
	ports, err := freePorts(1)
	if err != nil {
		return nil, err
	}
	d := &Database{server: server{stop: syscall.SIGQUIT}, port: ports[0]}
	if err := d.makeDir(); err != nil {
		return d, err
	}
	if err := d.writeFile("password", Password); err != nil {
		return d, err
	}
	// The locale is one that sorts text unlike SQLite, as most servers' does.
	output, err := d.command("initdb", "--pgdata=data", "--username=bench", "--pwfile=password", "--auth=scram-sha-256",
		"--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en", "--no-sync").CombinedOutput()
	if err != nil {
		return d, fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return d, d.run()
}

func (d *Database) run() error {
	cmd := d.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", d.port, "-k", "")
	return d.start(cmd, func(ctx context.Context) error { return d.exec(ctx, `SELECT`) })
}

// Crash ends the server without a checkpoint. Restart recovers from its log.
func (d *Database) Crash() { d.kill() }

// Restart starts the server again after Crash, at the same address.
func (d *Database) Restart(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, d.run())
}

func (d *Database) url(name string) string {
	return fmt.Sprintf("postgres://bench:%s@127.0.0.1:%s/%s?sslmode=disable", Password, d.port, name)
}

func (d *Database) exec(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, d.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// connect opens a connection to the store at a location.
func (d *Database) connect(tb testing.TB, location string) *pgx.Conn {
	tb.Helper()
	parsed, err := url.Parse(location)
	require.NoError(tb, err)
	conn, err := pgx.Connect(tb.Context(), d.url("postgres")+"&search_path="+parsed.Query().Get("search_path"))
	require.NoError(tb, err)
	return conn
}

// Has reports whether a store has any of the rows that follow FROM.
func (d *Database) Has(tb testing.TB, location, rows string) (found bool) {
	tb.Helper()
	conn := d.connect(tb, location)
	defer conn.Close(tb.Context())
	require.NoError(tb, conn.QueryRow(tb.Context(), `SELECT EXISTS (SELECT FROM `+rows+`)`).Scan(&found))
	return found
}

// Lock stalls every query of one of a store's tables.
func (d *Database) Lock(tb testing.TB, location, table string) (unlock func()) {
	tb.Helper()
	conn := d.connect(tb, location)
	_, err := conn.Exec(tb.Context(), `BEGIN; LOCK TABLE `+table)
	require.NoError(tb, err)
	return func() { require.NoError(tb, conn.Close(tb.Context())) }
}

func (d *Database) size(tb testing.TB, location string) (size int64) {
	tb.Helper()
	conn := d.connect(tb, location)
	defer conn.Close(tb.Context())
	require.NoError(tb, conn.QueryRow(tb.Context(), `SELECT SUM(pg_total_relation_size(oid))::bigint FROM pg_class
		WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace`).Scan(&size))
	return size
}

// create makes a schema for a store, which is far quicker than a database.
func (d *Database) create(tb testing.TB, name string) string {
	tb.Helper()
	require.NoError(tb, d.exec(tb.Context(), `CREATE SCHEMA `+name))
	return d.url("postgres") + "&search_path=" + name
}
