package benchgatewayextension

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/extension/extensioncapabilities"
)

// sendingQueue is the part of an exporter's config that the gateway depends on.
type sendingQueue struct {
	Storage string `mapstructure:"storage"`
	Size    int64  `mapstructure:"queue_size"`
	Batch   *struct {
		Partition struct {
			Keys []string `mapstructure:"metadata_keys"`
		} `mapstructure:"partition"`
	} `mapstructure:"batch"`
}

// NotifyConfigSnapshot comes before any exporter has started. It learns the
// queues' capacities, and stops a collector that would merge tenants' requests.
func (g *gateway) NotifyConfigSnapshot(_ context.Context, snapshot extensioncapabilities.ConfigSnapshot) error {
	var config struct {
		Exporters map[string]struct {
			Queue sendingQueue `mapstructure:"sending_queue"`
		} `mapstructure:"exporters"`
	}
	if err := snapshot.Effective().Unmarshal(&config, confmap.WithIgnoreUnused()); err != nil {
		return err
	}
	g.capacities = map[string]int64{}
	for name, exporter := range config.Exporters {
		queue := exporter.Queue
		if queue.Storage != g.id.String() {
			continue
		}
		// The effective config leaves the sizer out.
		if written := snapshot.Unexpanded(); written != nil && written.Get("exporters::"+name+"::sending_queue::sizer") == "bytes" {
			g.capacities[name] = queue.Size
		}
		for _, header := range g.config.ForwardHeaders {
			if queue.Batch != nil && !slices.ContainsFunc(queue.Batch.Partition.Keys, func(key string) bool { return strings.EqualFold(key, header) }) {
				return fmt.Errorf("exporters::%s::sending_queue::batch would mix tenants: add %s to its partition::metadata_keys", name, header)
			}
		}
	}
	return nil
}
