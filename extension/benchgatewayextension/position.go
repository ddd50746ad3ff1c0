package benchgatewayextension

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"go.opentelemetry.io/collector/extension/xextension/storage"
	"google.golang.org/protobuf/encoding/protowire"
)

// positionKey is where the collector's queue keeps its PersistentMetadata. Every
// other key is the index of an item. The collector exports neither, so
// TestTheCollectorsQueueResumesInOrder holds this file to the real queue.
const positionKey = "qmv0"

const (
	itemsField protowire.Number = iota + 1
	bytesField
	readField
	writeField
	inFlightField
)

var errPosition = errors.New("its position is damaged, or in a format that this release does not know")

type position struct {
	items, bytes, read, write uint64
	inFlight                  []uint64
}

func (p *position) numbers() map[protowire.Number]*uint64 {
	return map[protowire.Number]*uint64{itemsField: &p.items, bytesField: &p.bytes, readField: &p.read, writeField: &p.write}
}

func parsePosition(message []byte) (p position, err error) {
	numbers := p.numbers()
	for len(message) > 0 {
		field, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return p, errPosition
		}
		value := message[protowire.SizeTag(field):length]
		message = message[length:]
		switch {
		case kind == protowire.Fixed64Type && numbers[field] != nil:
			*numbers[field], _ = protowire.ConsumeFixed64(value)
		case kind == protowire.BytesType && field == inFlightField:
			packed, _ := protowire.ConsumeBytes(value)
			for number := range slices.Chunk(packed, protowire.SizeFixed64()) {
				index, _ := protowire.ConsumeFixed64(number)
				p.inFlight = append(p.inFlight, index)
			}
		default:
			return p, errPosition
		}
	}
	if uint64(len(p.inFlight)) > p.read {
		return p, errPosition
	}
	return p, nil
}

// rewind puts the items that were in flight back at the queue's head, in one
// transaction. The collector would delete them and then write them again, and
// lose them to a crash or a full disk in between.
func (p *position) rewind(ctx context.Context, disk storage.Client) error {
	if len(p.inFlight) == 0 {
		return nil
	}
	var writes []*storage.Operation
	slices.Sort(p.inFlight)
	for _, index := range slices.Backward(p.inFlight) {
		if p.read--; index == p.read {
			continue
		}
		item, err := disk.Get(ctx, itemKey(index))
		if err != nil {
			return err
		}
		writes = append(writes, storage.DeleteOperation(itemKey(index)), storage.SetOperation(itemKey(p.read), item))
	}
	p.inFlight = nil
	var message []byte
	for field, number := range p.numbers() {
		message = protowire.AppendFixed64(protowire.AppendTag(message, field, protowire.Fixed64Type), *number)
	}
	return disk.Batch(ctx, append(writes, storage.SetOperation(positionKey, message))...)
}

func itemKey(index uint64) string { return strconv.FormatUint(index, 10) }
