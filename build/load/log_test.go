package load_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/logs/logstest"
)

// lnavFormat reads only what lnav needs to count timeouts: a line's time, category and text.
const lnavFormat = `{
  "$schema": "https://lnav.org/schemas/format-v1.schema.json",
  "unreal_log": {
    "title": "Unreal",
    "regex": {"line": {"pattern": "^\\[(?<timestamp>[\\d.:-]+)\\]\\[[ \\d]+\\](?<category>\\w+): (?<body>.*)$"}},
    "timestamp-format": ["%Y.%m.%d-%H.%M.%S:%L"],
    "value": {"category": {"kind": "string"}},
    "sample": [{"line": "[2027.01.02-10.00.00:100][  7]LogNet: Join succeeded: ana"}]
  }
}`

// BenchmarkLog times `rejoin diagnose` on a 200 MB log, in turns with lnav counting its timeouts.
func BenchmarkLog(b *testing.B) {
	home := b.TempDir()
	path, truth := writeLog(b, home, 26_000)
	formats := filepath.Join(home, "formats", "unreal")
	require.NoError(b, errors.Join(os.MkdirAll(formats, 0o700), os.WriteFile(filepath.Join(formats, "format.json"), []byte(lnavFormat), 0o600)))

	var ours, theirs []usage
	for b.Loop() {
		ours = append(ours, measureRun(b, rejoin(home, "diagnose", path), humanize.Comma(int64(truth.Timeouts))+" drops"))
		lnav := exec.Command("lnav", "-I", home, "-n", "-c", ";SELECT count(*) FROM unreal_log WHERE log_body LIKE '%TIMED OUT%'", path)
		lnav.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home)
		theirs = append(theirs, measureRun(b, lnav, fmt.Sprint(truth.Timeouts)))
	}
	for name, runs := range map[string][]usage{"rejoin": ours, "lnav": theirs} {
		b.ReportMetric(median(runs).wall.Seconds(), name+"-s")
		b.ReportMetric(median(runs).cpu.Seconds(), name+"-cpu-s")
		b.ReportMetric(median(runs).peakMB, name+"-MB")
	}
	b.ReportMetric(median(ours).wall.Seconds()/median(theirs).wall.Seconds(), "ratio")
}

// BenchmarkLongLog reads longer logs of a server with as many players online. The peaks of memory should be level.
func BenchmarkLongLog(b *testing.B) {
	for _, sessions := range []int{100_000, 200_000} {
		b.Run(fmt.Sprint(sessions), func(b *testing.B) {
			home := b.TempDir()
			path, truth := writeLog(b, home, sessions)
			used := measureRun(b, rejoin(home, "diagnose", path), humanize.Comma(int64(truth.Timeouts))+" drops")
			b.ReportMetric(used.wall.Seconds(), "s")
			b.ReportMetric(used.peakMB, "peak-MB")
		})
	}
}

// BenchmarkLogImport stores the 200 MB log.
func BenchmarkLogImport(b *testing.B) {
	home := b.TempDir()
	path, _ := writeLog(b, home, 26_000)
	used := measureRun(b, rejoin(home, "import", "--source", "eu", path), " events added")
	b.ReportMetric(used.wall.Seconds(), "s")
	b.ReportMetric(used.cpu.Seconds(), "cpu-s")
	b.ReportMetric(used.peakMB, "peak-MB")
}

func writeLog(b *testing.B, folder string, sessions int) (string, logstest.Truth) {
	b.Helper()
	file, err := os.Create(filepath.Join(folder, "server.log"))
	require.NoError(b, err)
	truth, err := logstest.Unreal{Sessions: sessions, Every: 3 * time.Second, Noise: 9}.Write(file)
	require.NoError(b, errors.Join(err, file.Close()))
	return file.Name(), truth
}

type usage struct {
	wall, cpu time.Duration
	peakMB    float64
}

func median(runs []usage) usage {
	slices.SortFunc(runs, func(a, b usage) int { return int(a.wall - b.wall) })
	return runs[len(runs)/2]
}

// measureRun runs a command that must print some text.
func measureRun(b *testing.B, command *exec.Cmd, expected string) (used usage) {
	b.Helper()
	var printed strings.Builder
	command.Stdout = &printed
	start := time.Now()
	require.NoError(b, command.Start())
	process, err := procfs.NewProc(command.Process.Pid)
	require.NoError(b, err)
	// The figure is gone once the process ends, and its rusage would include this one's.
	for status, _ := process.NewStatus(); status.VmHWM > 0; status, _ = process.NewStatus() {
		used.peakMB = float64(status.VmHWM) / 1e6
		time.Sleep(10 * time.Millisecond)
	}
	require.NoError(b, command.Wait())
	require.Contains(b, printed.String(), expected)
	used.wall, used.cpu = time.Since(start), command.ProcessState.UserTime()+command.ProcessState.SystemTime()
	return used
}
