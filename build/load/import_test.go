package load_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
)

// BenchmarkImport runs `rejoin import` on files of two sizes, whose peaks of memory should be level.
func BenchmarkImport(b *testing.B) {
	for _, rows := range []int{50_000, 500_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			data := b.TempDir()
			command := rejoin(data, "import", "--source", "eu", writeReports(b, data, rows))
			var printed bytes.Buffer
			command.Stdout = &printed
			start := time.Now()
			require.NoError(b, command.Start())
			process, err := procfs.NewProc(command.Process.Pid)
			require.NoError(b, err)
			// The figure is gone once the process ends, and its rusage would include this one's.
			var peak uint64
			for status, _ := process.NewStatus(); status.VmHWM > 0; status, _ = process.NewStatus() {
				peak = status.VmHWM
				time.Sleep(20 * time.Millisecond)
			}
			require.NoError(b, command.Wait())
			require.Contains(b, printed.String(), fmt.Sprint(rows, " added"))
			b.ReportMetric(float64(rows)/time.Since(start).Seconds(), "rows/s")
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
		})
	}
}

func writeReports(b *testing.B, folder string, rows int) (path string) {
	b.Helper()
	path = filepath.Join(folder, "reports.jsonl")
	file, err := os.Create(path)
	require.NoError(b, err)
	lines := bufio.NewWriter(file)
	for n := range rows {
		fmt.Fprintf(lines, "%s\n", bytes.ReplaceAll(fieldReport(n), []byte("\n"), nil))
	}
	require.NoError(b, errors.Join(lines.Flush(), file.Close()))
	return path
}
