package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/provider/envprovider"
	"go.opentelemetry.io/collector/confmap/provider/fileprovider"
)

// Where a project's collector config is, unless a flag names it.
const (
	FileVariable = "BENCHCOL_COLLECTOR_CONFIG"
	FileName     = "otis-benchmark.collector.yaml" // in the project's root
)

// FlagUsage describes --collector-config, on every command that has it.
const FlagUsage = "take the redaction policy and the bench processors' settings from this collector config `file` " +
	"(default $" + FileVariable + ", or " + FileName + " in the root)"

const processorName = "bench_redact"

// File is the processors section of a user's collector config. The zero value sets nothing.
type File struct {
	path       string
	processors *confmap.Conf
}

// ReadFile reads the config that was named, or else the environment's, or else
// the one in root. Only the last may be missing.
func ReadFile(ctx context.Context, root, named string) (File, error) {
	path := cmp.Or(named, os.Getenv(FileVariable))
	if path == "" {
		path = filepath.Join(root, FileName)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return File{}, nil
		}
	}
	resolver, err := confmap.NewResolver(confmap.ResolverSettings{
		URIs:              []string{"file:" + path},
		ProviderFactories: []confmap.ProviderFactory{fileprovider.NewFactory(), envprovider.NewFactory()},
		DefaultScheme:     "env",
	})
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	whole, err := resolver.Resolve(ctx)
	var processors *confmap.Conf
	if err = errors.Join(err, resolver.Shutdown(ctx)); err == nil {
		processors, err = whole.Sub("processors")
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	if whole.IsSet(processorName) {
		return File{}, fmt.Errorf("%s: `%s` belongs under `processors`", path, processorName)
	}
	return File{path, processors}, nil
}

// Policy compiles the file's bench_redact section.
func (f File) Policy() (*Policy, error) {
	config := DefaultConfig()
	if err := f.Decode(processorName, &config); err != nil {
		return nil, err
	}
	return New(config)
}

// Decode lays a processor's settings over config, and validates the result. They
// are those under its plain name, or of its only named instance.
func (f File) Decode(processor string, config any) error {
	if f.processors == nil {
		return nil
	}
	var instances []string
	for id := range f.processors.ToStringMap() {
		if id == processor || strings.HasPrefix(id, processor+"/") {
			instances = append(instances, id)
		}
	}
	slices.Sort(instances)
	if len(instances) == 0 {
		return nil
	}
	if len(instances) > 1 && instances[0] != processor {
		return fmt.Errorf("%s: processors::%s: %s could each be meant; name the project's plainly %[2]s",
			f.path, processor, strings.Join(instances, " and "))
	}
	section, err := f.processors.Sub(instances[0])
	if err == nil {
		err = section.Unmarshal(config)
	}
	if err == nil {
		err = confmap.Validate(config)
	}
	if err != nil {
		return fmt.Errorf("%s: processors::%s: %w", f.path, instances[0], err)
	}
	return nil
}
