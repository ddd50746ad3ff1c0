package cases

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/capture"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/privacy/policy"
)

// Capture runs an agent until ctx ends or it does, and then records what it was heard to say.
func (p Project) Capture(ctx context.Context, settings capture.Settings, options RecordOptions) (record.Result, error) {
	if info, err := os.Stat(p.Root); err != nil || !info.IsDir() {
		return record.Result{}, fmt.Errorf("--root %s is not a folder", p.Root)
	}
	own, err := policy.Load(ctx, p.Root, options.Flags.CollectorConfig)
	if err != nil {
		return record.Result{}, err
	}
	var notes capture.Notes
	settings.Root = p.Root
	options.Listen = func(listener *record.Listener) (err error) {
		notes, err = capture.Run(ctx, settings, listener)
		return err
	}
	result, err := p.Record(context.WithoutCancel(ctx), options)
	if len(result.Recordings) == 0 {
		return result, err
	}
	if line := terminal.Command(notes.Command...); own.Redactor().Text(line) != line {
		notes.Command = nil
		result.Notes = append(result.Notes, "the command holds a secret or a personal value, so it is not remembered: give it to `benchcol init --start`")
	}
	return result, errors.Join(err, notes.Save(p.Root))
}
