package benchstoreexporter

import (
	"fmt"

	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/config/configretry"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/exporter/exporterhelper"

	"github.com/benchcol/benchcol/internal/store"
)

// Config is the exporter's section of the collector's YAML.
type Config struct {
	// Store is the path of the SQLite file, or a postgres:// URL.
	Store configopaque.String `mapstructure:"store"`
	// Lazy opens the store at the first write, and not at start.
	Lazy bool `mapstructure:"lazy"`

	Timeout exporterhelper.TimeoutConfig                             `mapstructure:",squash"`
	Queue   configoptional.Optional[exporterhelper.QueueBatchConfig] `mapstructure:"sending_queue"`
	Retry   configretry.BackOffConfig                                `mapstructure:"retry_on_failure"`
}

// Unmarshal implements confmap.Unmarshaler. Two defaults follow from other keys.
func (c *Config) Unmarshal(conf *confmap.Conf) error {
	if err := conf.Unmarshal(c); err != nil || !c.Queue.HasValue() {
		return err
	}
	queue := c.Queue.Get()
	// A size that the user gives counts requests, as in every other exporter.
	if conf.IsSet("sending_queue::queue_size") && !conf.IsSet("sending_queue::sizer") {
		queue.Sizer = exporterhelper.RequestSizerTypeRequests
	}
	if !conf.IsSet("sending_queue::queue_size") && queue.Sizer != exporterhelper.RequestSizerTypeBytes {
		queue.QueueSize = exporterhelper.NewDefaultQueueConfig().QueueSize
	}
	// What was acknowledged early is never sent again, so it is never given up.
	if !queue.WaitForResult && !conf.IsSet("retry_on_failure::max_elapsed_time") {
		c.Retry.MaxElapsedTime = 0
	}
	return nil
}

// Validate implements confmap.Validator.
func (c *Config) Validate() error {
	if err := store.CheckLocation(string(c.Store)); err != nil {
		return fmt.Errorf("store: %w", err)
	}
	return nil
}
