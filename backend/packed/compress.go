package packed

import (
	"errors"

	"github.com/klauspost/compress/zstd"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Codec compresses packed events for the disk. It is safe for concurrent use.
type Codec struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

// NewCodec makes a codec that favours speed over size.
func NewCodec() (Codec, error) {
	const workers, windowBytes = 4, 1 << 17 // each worker holds a window in memory
	encoder, encoderErr := zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(workers), zstd.WithWindowSize(windowBytes),
		zstd.WithNoEntropyCompression(true))
	decoder, decoderErr := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<30))
	return Codec{encoder, decoder}, errors.Join(encoderErr, decoderErr)
}

// Compress adds a checksum too.
func (c Codec) Compress(data []byte) []byte { return c.encoder.EncodeAll(data, nil) }

// Decompress fails on damage, which the checksum finds.
func (c Codec) Decompress(stored []byte) ([]byte, error) { return c.decoder.DecodeAll(stored, nil) }

// Events reads a List that was compressed.
func (c Codec) Events(stored []byte) ([]reconnect.Event, error) {
	list, err := c.Decompress(stored)
	if err != nil {
		return nil, err
	}
	return UnpackList(list), nil
}
