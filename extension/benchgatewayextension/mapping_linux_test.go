package benchgatewayextension

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
)

func residentKiB(t *testing.T, file string) (size int) {
	smaps, err := os.ReadFile("/proc/self/smaps")
	require.NoError(t, err)
	_, mapping, _ := strings.Cut(string(smaps), file+"\n")
	_, resident, _ := strings.Cut(mapping, "\nRss:")
	_, err = fmt.Sscan(resident, &size)
	require.NoError(t, err)
	return size
}

func TestAReleasedMappingIsNotResidentAndStillReads(t *testing.T) {
	client, err := newDisk(t).Extension.GetClient(t.Context(), component.KindExporter, component.MustNewID("mapped"), traces)
	require.NoError(t, err)
	defer client.Close(t.Context())
	value := strings.Repeat("item", 4<<20)
	require.NoError(t, client.Set(t.Context(), "0", []byte(value)))
	for range 2 {
		stored, err := client.Get(t.Context(), "0")
		require.NoError(t, err)
		require.True(t, value == string(stored))
		require.GreaterOrEqual(t, residentKiB(t, "exporter_mapped__traces"), 16<<10)
		releaseMapping(t.Context(), client)
		assert.Less(t, residentKiB(t, "exporter_mapped__traces"), 8<<10)
	}

	_, _, found := readOnlySharedMapping(uintptr(unsafe.Pointer(unsafe.StringData(value))))
	assert.False(t, found, "the heap is never released")
}
