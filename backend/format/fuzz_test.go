package format_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func FuzzParse(f *testing.F) {
	for _, name := range format.Names {
		source, err := format.BuiltInFile(name)
		require.NoError(f, err)
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		if _, err := format.Parse(source); err != nil {
			require.ErrorIs(t, err, reconnect.ErrInvalid)
		}
	})
}

// FuzzLog requires that a reader which is stopped and recalled at every line gives the same events as one that is not.
func FuzzLog(f *testing.F) {
	for _, name := range format.Names {
		source, err := format.BuiltInFile(name)
		require.NoError(f, err)
		var log string
		for line := range strings.Lines(string(source)) {
			if sample, ok := strings.CutPrefix(strings.TrimSpace(line), "- line: "); ok {
				log += sample[1:len(sample)-1] + "\n"
			}
		}
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		rules, options := format.Recognise(log), format.Options{Date: arrival}
		if rules == nil {
			return
		}
		steady, memory := rules.NewReader(options), format.Memory{Day: arrival}
		for line := range strings.SplitSeq(strings.ToValidUTF8(log, "?"), "\n") {
			restarted := rules.NewReader(options)
			restarted.Recall(memory)
			want, _ := steady.Read(rules.Match(line))
			require.True(t, len(want) == 0 || rules.MayMatter([]byte(line)), line)
			got, _ := restarted.Read(rules.Match(line))
			require.ElementsMatch(t, want, got, line)

			stored, err := json.Marshal(restarted.Memory())
			require.NoError(t, err)
			memory = format.Memory{}
			require.NoError(t, json.Unmarshal(stored, &memory))
		}
	})
}
