package reconnect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestMillisReadAsPeopleSayThem(t *testing.T) {
	for millis, text := range map[reconnect.Millis]string{
		0: "0 ms", 999: "999 ms", 1000: "1 s", 12_440: "12.4 s", 90_000: "90 s", -1500: "-1.5 s",
		120_000: "2 min", 329_600: "5 min 30 s", 7_200_000: "2 h", 9_000_000: "2 h 30 min",
	} {
		assert.Equal(t, text, millis.String())
	}
}
