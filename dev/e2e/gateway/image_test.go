//go:build unix

package gateway_test

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/benchcol/benchcol/dev/internal/gatewaytest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

type container struct {
	Args []string
	Env  []struct {
		Name, Value string
		From        struct {
			Field struct{ Resource, Divisor string } `yaml:"resourceFieldRef"`
		} `yaml:"valueFrom"`
	}
	EnvFrom []struct {
		Secret struct{ Name string } `yaml:"secretRef"`
	} `yaml:"envFrom"`
	Ports []struct {
		Name   string
		Number string `yaml:"containerPort"`
	}
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
	Resources struct{ Limits struct{ Memory string } }
	Mounts    []struct {
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
}

type probe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

// examplePod returns the example's container, and the variables that a cluster would give it.
func examplePod(t *testing.T) (pod container, env map[string]string) {
	secrets := map[string]map[string]string{}
	for documents := yaml.NewDecoder(strings.NewReader(repotest.Read(t, "configs/gateway-kubernetes.yaml"))); ; {
		var object struct {
			Kind     string
			Metadata struct{ Name string }
			Data     map[string]string `yaml:"stringData"`
			Spec     struct {
				Template struct {
					Spec struct{ Containers []container }
				}
			}
		}
		err := documents.Decode(&object)
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		switch object.Kind {
		case "Secret":
			secrets[object.Metadata.Name] = object.Data
		case "StatefulSet":
			pod = object.Spec.Template.Spec.Containers[0]
		}
	}
	env = secrets[pod.EnvFrom[0].Secret.Name]
	for _, variable := range pod.Env {
		env[variable.Name] = variable.Value
		if field := variable.From.Field; field.Resource != "" {
			require.Equal(t, "limits.memory 1Mi 1Gi", field.Resource+" "+field.Divisor+" "+pod.Resources.Limits.Memory)
			env[variable.Name] = "1024"
		}
	}
	return pod, env
}

// No test builds the image, so the binary is started with what a pod would be
// given, on loopback and with a folder for the root of its files.
func TestTheSettingsOfTheImageAndTheKubernetesExample(t *testing.T) {
	t.Parallel()
	g, dockerfile := gatewaytest.New(t), repotest.Read(t, "Dockerfile")
	pod, podEnv := examplePod(t)
	assert.Contains(t, dockerfile, "\nENTRYPOINT [\"benchcol\"]\n")
	assert.Contains(t, dockerfile, "\nUSER 65532:65532\nVOLUME "+pod.Mounts[0].Path+"\n")
	assert.Contains(t, repotest.Read(t, "docs/gateway.md"), "benchcol "+strings.Join(pod.Args, " "), "the manual's docker run")
	copied := regexp.MustCompile(`(?m)^COPY \S+ (configs/\S+) (\S+)$`).FindStringSubmatch(dockerfile)
	g.Write(copied[2], repotest.Read(t, copied[1]))

	env, ports := map[string]string{}, map[string]string{}
	for _, match := range regexp.MustCompile(`(BENCHCOL_\w+)=(\S+)`).FindAllStringSubmatch(dockerfile, -1) {
		env[match[1]] = match[2]
	}
	maps.Copy(env, podEnv)
	for _, port := range pod.Ports {
		ports[port.Name] = port.Number
	}
	metricsHost, metricsPort, _ := strings.Cut(g.Metrics, ":")
	here := strings.NewReplacer(
		"0.0.0.0:"+ports["otlp-grpc"], g.GRPC, "0.0.0.0:"+ports["otlp-http"], g.HTTP, "0.0.0.0:"+ports["health"], g.Health,
		"0.0.0.0", metricsHost, ports["metrics"], metricsPort, "/etc/", g.Root+"/etc/", "/var/", g.Root+"/var/",
	).Replace
	for name, value := range env {
		assert.Contains(t, g.Read(copied[2]), "${env:"+name, "the config does not read it")
		if name != "BENCHCOL_BACKEND" { // which stays the test's own
			g.Setenv(name, here(value))
		}
	}
	g.Args = []string{"benchcol"}
	for _, arg := range pod.Args {
		g.Args = append(g.Args, here(arg))
	}

	assert.Contains(t, g.Exec(2, g.Args...).Stderr, "no bearer token provided")
	g.Setenv("BENCHCOL_GATEWAY_TOKEN", gatewaytest.Token)
	g.Backend.Answer(http.StatusOK)
	g.Start()
	for path, probe := range map[string]probe{"/healthz": pod.Liveness, "/readyz": pod.Readiness} {
		assert.Equal(t, "health"+path, probe.Get.Port+probe.Get.Path)
		assert.Equal(t, http.StatusOK, g.Probe(probe.Get.Path))
	}
	require.NoError(t, export(t, g, item("traces", "grpc", 0)))
	awaitDelivery(t, g, "grpc", send(t, g, "traces", "http"))
	send(t, g, "traces", "bench", benchRun...)
	awaitMetric(t, g, `otelcol_exporter_queue_capacity\{data_type="traces",exporter="otlp_http/backend"\} 2.147483648e\+09`)
	g.Stop()

	written, err := filepath.Glob(filepath.Join(g.Root, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{g.Root + "/etc", g.Root + "/var"}, written, "all but the volume is read-only")
	assert.DirExists(t, filepath.Join(g.Root, pod.Mounts[0].Path, "queue"))
	assert.FileExists(t, filepath.Join(g.Root, pod.Mounts[0].Path, "bench.db"))
}
