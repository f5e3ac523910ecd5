package load_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkImport runs `rejoin import` on files of two sizes, whose peaks of memory should be level.
func BenchmarkImport(b *testing.B) {
	for _, rows := range []int{50_000, 500_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			data := b.TempDir()
			command := rejoin(data, "import", "--source", "eu", writeReports(b, data, rows))
			used := measureRun(b, command, fmt.Sprint(rows, " added"))
			b.ReportMetric(float64(rows)/used.wall.Seconds(), "rows/s")
			b.ReportMetric(used.peakMB, "peak-MB")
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
