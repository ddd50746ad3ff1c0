package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/store"
)

func newKeysCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "keys",
		Short:   "Create, list and revoke the team server's bench keys",
		Long:    "Manage bench keys in the team server's store. A change reaches every replica at once.",
		Example: "  benchcol keys create nightly\n  benchcol keys list\n  benchcol keys revoke key_abcdefghijklmnop",
		Args:    withUsage(cobra.NoArgs),
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := addCommonFlags(cmd)
	cmd.AddCommand(newKeysCreateCommand(flags), newKeysListCommand(flags), newKeysRevokeCommand(flags))
	return cmd
}

func newKeysCreateCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create NAME",
		Short:   "Make a bench key, and print it once",
		Example: "  benchcol keys create pull-requests\n  benchcol keys create main --scope runs:write,cases:read,baselines:write --expires-in 90d",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	scopes := cmd.Flags().StringSlice("scope", []string{string(auth.RunsWrite), string(auth.CasesRead)},
		"the key's `scopes`, of "+auth.JoinScopes(auth.Scopes, ", "))
	expiresIn := cmd.Flags().String("expires-in", "", "the `age` at which the key ends, such as 90d or 12h (default never)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		lifetime, err := parseAge("--expires-in", cmp.Or(*expiresIn, "0"))
		if err != nil {
			return usageError(cmd, err)
		}
		db, err := store.Open(ctx, flags.StoreLocation())
		if err != nil {
			return err
		}
		defer db.Close()
		key, err := auth.CreateKey(ctx, db, args[0], *scopes, lifetime)
		if err != nil {
			return err
		}
		if flags.json {
			return printJSON(cmd, key)
		}
		cmd.PrintErrf("Created %s with %s. Keep the key as OTIS_BENCH_KEY: it cannot be shown again.\n", key.ID, strings.Join(key.Scopes, ", "))
		_, err = fmt.Fprintln(cmd.OutOrStdout(), key.Secret)
		return err
	})
	return cmd
}

func newKeysListCommand(flags *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the bench keys",
		Example: "  benchcol keys list --json",
		Args:    withUsage(cobra.NoArgs),
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
			db, err := flags.OpenStore(ctx)
			if err != nil {
				return err
			}
			defer db.Close()
			keys, err := db.Keys(ctx)
			if err != nil {
				return err
			}
			if flags.json {
				return printJSON(cmd, map[string]any{"keys": keys})
			}
			table := terminal.NewTable(cmd.OutOrStdout())
			table.Row("ID", "NAME", "SCOPES", "CREATED", "EXPIRES", "REVOKED")
			for _, key := range keys {
				table.Row(key.ID, key.Name, strings.Join(key.Scopes, ","), day(key.CreatedAt), day(key.ExpiresAt), day(key.RevokedAt))
			}
			return table.Flush()
		}),
	}
}

func day(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Format(time.DateOnly)
}

func newKeysRevokeCommand(flags *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:     "revoke ID",
		Short:   "End a bench key for good",
		Example: "  benchcol keys revoke key_abcdefghijklmnop",
		Args:    withUsage(cobra.ExactArgs(1)),
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
			db, err := flags.OpenStore(ctx)
			if err != nil {
				return err
			}
			defer db.Close()
			if err := db.RevokeCredential(ctx, args[0]); err != nil {
				return fmt.Errorf("%w; `benchcol keys list` shows the ids", err)
			}
			if flags.json {
				return printJSON(cmd, map[string]any{"revoked": args[0]})
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Revoked %s.\n", args[0])
			return err
		}),
	}
}
