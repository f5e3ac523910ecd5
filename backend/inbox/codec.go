package inbox

import (
	"errors"

	"github.com/klauspost/compress/zstd"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// codec turns a timeline into its stored form and back.
type codec struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

func newCodec() (codec, error) {
	const workers, windowBytes = 4, 1 << 17 // each worker holds a window in memory
	encoder, encoderErr := zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(workers), zstd.WithWindowSize(windowBytes),
		zstd.WithNoEntropyCompression(true))
	decoder, decoderErr := zstd.NewReader(nil)
	return codec{encoder, decoder}, errors.Join(encoderErr, decoderErr)
}

// unpack relies on zstd's checksum to catch damage.
func (c codec) unpack(stored []byte) ([]reconnect.Event, error) {
	list, err := c.decoder.DecodeAll(stored, nil)
	if err != nil {
		return nil, err
	}
	return packed.UnpackList(list), nil
}
