//go:build !linux

package benchgatewayextension

import (
	"context"

	"go.opentelemetry.io/collector/extension/xextension/storage"
)

// releaseMapping leaves the file's pages to the system, which takes them back when it needs them.
func releaseMapping(context.Context, storage.Client) {}
