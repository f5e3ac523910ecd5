package inbox

import (
	"encoding/json"
	"errors"

	"github.com/klauspost/compress/zstd"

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
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(workers), zstd.WithWindowSize(windowBytes))
	decoder, decoderErr := zstd.NewReader(nil)
	return codec{encoder, decoder}, errors.Join(encoderErr, decoderErr)
}

// pack gives nil for an empty timeline.
func (c codec) pack(timeline []reconnect.Event) ([]byte, error) {
	if len(timeline) == 0 {
		return nil, nil
	}
	text, err := json.Marshal(timeline)
	if err != nil {
		return nil, err
	}
	return c.encoder.EncodeAll(text, nil), nil
}

func (c codec) unpack(packed []byte) (timeline []reconnect.Event, err error) {
	if len(packed) == 0 {
		return nil, nil
	}
	text, err := c.decoder.DecodeAll(packed, nil)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &timeline)
	return timeline, err
}
