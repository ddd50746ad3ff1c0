package storetest

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"
)

const (
	bucket     = "bench"
	identities = `{"identities": [{"name": "bench", "actions": ["Admin"], "credentials": [{"accessKey": "bench", "secretKey": "` + Password + `"}]}]}`
)

// Objects is a SeaweedFS server with one bucket.
type Objects struct {
	server
	client *minio.Client
}

func startObjects() (*Objects, error) {
	ports, err := freePorts(8)
	if err != nil {
		return nil, err
	}
	o := &Objects{server: server{stop: syscall.SIGKILL}}
	if err := o.makeDir(); err != nil {
		return o, err
	}
	if err := o.writeFile("s3.json", identities); err != nil {
		return o, err
	}
	args := []string{
		"server", "-dir=" + o.dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=256", "-volume.max=16", "-volume.minFreeSpace=0", "-filer.localSocket=" + o.dir + "/filer.sock",
		"-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=" + o.dir + "/s3.sock",
	}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%s", part, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%s", part, ports[2*i+1]))
	}
	o.client, err = minio.New("127.0.0.1:"+ports[0], &minio.Options{Creds: credentials.NewStaticV4("bench", Password, ""), Region: "us-east-1", MaxRetries: 1})
	if err != nil {
		return o, err
	}
	return o, o.start(o.command("weed", args...), func(ctx context.Context) error {
		_ = o.client.MakeBucket(ctx, bucket, minio.MakeBucketOptions{}) // fails once it is there
		_, err := o.client.PutObject(ctx, bucket, "ready", strings.NewReader("ready"), int64(len("ready")), minio.PutObjectOptions{})
		return err
	})
}

func (o *Objects) params(prefix string) string {
	return fmt.Sprintf("chunks=s3://%s/%s&s3_endpoint=%s&s3_access_key_id=bench&s3_secret_access_key=%s", bucket, prefix, o.client.EndpointURL(), Password)
}

// Usage counts the objects of the store at a location, and their bytes.
func (o *Objects) Usage(tb testing.TB, location string) (count int, size int64) {
	tb.Helper()
	parsed, err := url.Parse(location)
	require.NoError(tb, err)
	prefix := strings.TrimPrefix(parsed.Query().Get("chunks"), "s3://"+bucket+"/") + "/"
	for object := range o.client.ListObjectsIter(tb.Context(), bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		require.NoError(tb, object.Err)
		count, size = count+1, size+object.Size
	}
	return count, size
}
