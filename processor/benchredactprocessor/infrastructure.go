package benchredactprocessor

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// infrastructure lists the attributes that name the operator's own machines and
// programs. The other end of a connection may be a user's, so client.*, source.*
// and network.peer.* are not among them; nor are labels, which name owners.
var infrastructure = func() map[string]bool {
	set := setOf(`
		service.name service.namespace service.version service.instance.id service.peer.name peer.service
		deployment.environment deployment.environment.name deployment.id deployment.name
		host.name host.id host.ip host.mac host.type host.arch host.image.id host.image.name host.image.version
		host.cpu.model.name os.type os.name os.version os.build_id os.description
		server.address server.socket.address network.local.address net.host.name net.host.ip net.sock.host.addr
		container.id container.name container.runtime container.image.id container.image.name container.image.tag
		container.image.tags k8s.pod.ip k8s.pod.hostname k8s.node.ip
		cloud.provider cloud.platform cloud.region cloud.availability_zone cloud.account.id cloud.resource_id
		faas.name faas.version faas.instance aws.ecs.cluster.arn aws.ecs.container.arn aws.ecs.task.arn aws.ecs.task.id
		aws.ecs.task.family aws.eks.cluster.arn gcp.gce.instance.name gcp.gce.instance.hostname
		process.executable.name process.runtime.name process.runtime.version process.runtime.description
		telemetry.sdk.name telemetry.sdk.language telemetry.sdk.version telemetry.distro.name telemetry.distro.version`)
	for object := range strings.FieldsSeq("cluster node namespace pod container deployment replicaset statefulset daemonset job cronjob service") {
		set["k8s."+object+".name"], set["k8s."+object+".uid"] = true, true
	}
	return set
}()

// infrastructure leaves names and addresses alone. What has another shape, or
// the user's own rules take, is searched like a program's name.
func (v *visitor) infrastructure(value pcommon.Value, key redact.Key) {
	if value.Type() != pcommon.ValueTypeSlice {
		v.machineName(value, key)
		return
	}
	for _, item := range value.Slice().All() {
		v.machineName(item, key)
	}
}

func (v *visitor) machineName(value pcommon.Value, key redact.Key) {
	text := value.Str()
	if value.Type() == pcommon.ValueTypeInt {
		text = value.AsString()
	}
	if !isMachineName(text) || v.scope.RulesTake(text, key) {
		v.value(value, key, 0)
	}
}

// isMachineName is true of host names, addresses with ports, versions and ARNs,
// and false of sentences, e-mail addresses, queries and URLs with passwords.
func isMachineName(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c|0x20)-'a' >= 26 && c-'0' >= 10 && strings.IndexByte("._-:/[]+,", c) < 0 {
			return false
		}
	}
	return text != "" && !strings.Contains(text, "://")
}
