package logs_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/logs/logstest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// write makes files of names and contents in turn, and gzips those whose names say so.
func write(t *testing.T, files ...string) (paths []string) {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		content := bytes.NewBufferString(file[1])
		if strings.HasSuffix(file[0], ".gz") {
			content = new(bytes.Buffer)
			zipper := gzip.NewWriter(content)
			_, _ = zipper.Write([]byte(file[1]))
			require.NoError(t, zipper.Close())
		}
		paths = append(paths, filepath.Join(dir, file[0]))
		require.NoError(t, os.WriteFile(paths[len(paths)-1], content.Bytes(), 0o600))
	}
	return paths
}

func diagnose(t *testing.T, options logs.Options, paths ...string) (d *logs.Diagnosis, reports []reconnect.Report) {
	t.Helper()
	d = logs.NewDiagnosis(reconnect.Terms{}, func(report reconnect.Report) error {
		reports = append(reports, report)
		return nil
	})
	require.NoError(t, d.Run(t.Context(), logs.Inputs(paths, nil, options), func(*logs.File) {}))
	require.Empty(t, d.Problems)
	return d, reports
}

func unreal(t *testing.T, every time.Duration) (lines []string, truth logstest.Truth) {
	t.Helper()
	var log strings.Builder
	truth, err := logstest.Unreal{Seed: 1, Sessions: 400, Every: every, Noise: 2}.Write(&log)
	require.NoError(t, err)
	return slices.Collect(strings.Lines(log.String())), truth
}

func TestEveryTimeoutIsOneDropHoweverTheLoginsInterleave(t *testing.T) {
	for _, every := range []time.Duration{20 * time.Millisecond, time.Second, 20 * time.Minute} {
		lines, truth := unreal(t, every)
		d, reports := diagnose(t, logs.Options{}, write(t, "server.log", strings.Join(lines, ""))...)

		assert.Equal(t, "unreal", d.Format.Name)
		assert.Equal(t, 400, d.Summary.Sessions, every)
		assert.Equal(t, map[reconnect.Reason]int{reconnect.Timeout: truth.Timeouts}, d.Summary.Causes, every)
		assert.Equal(t, truth.Returns, d.Summary.Outcomes[reconnect.OutcomeReturned], every)
		assert.Empty(t, d.Summary.Issues(), every)
		stored, err := json.Marshal(reports)
		require.NoError(t, err)
		assert.NotContains(t, string(stored), "s3cret")
	}
}

func TestRolledAndOverlappingFilesGiveTheSameReports(t *testing.T) {
	lines, _ := unreal(t, time.Minute)
	part := func(from, to int) string { return strings.Join(lines[from:to], "") }
	_, want := diagnose(t, logs.Options{}, write(t, "server.log", part(0, len(lines)))...)

	for name, files := range map[string][]string{
		"rolled":      {"c.log", part(4000, len(lines)), "a.log.gz", part(0, 2000), "quiet.log", "LogInit: idle\n", "b.log", part(2000, 4000)},
		"overlapping": {"late.log", part(1500, len(lines)), "early.log", part(0, 4500)},
		"twice":       {"twice.log", part(0, len(lines)) + part(1, len(lines))},
		"coloured":    {"server.log", strings.ReplaceAll(part(0, len(lines)), "LogNet:", "\x1b[33mLogNet:\x1b[0m")},
		"Windows":     {"server.log", strings.ReplaceAll(part(0, len(lines)), "\n", "\r\n\tat Stack.Trace(line 3)\r\n")},
	} {
		_, got := diagnose(t, logs.Options{}, write(t, files...)...)
		assert.Equal(t, want, got, name)
	}
}

const (
	login   = "] [Server thread/INFO]: ana[/192.0.2.7:50001] logged in with entity id 3 at (0.5, 64.0, 0.5)\n"
	timeout = "] [Server thread/INFO]: ana lost connection: Timed out\n"
)

func TestALogWithNoDate(t *testing.T) {
	const log = "[23:50:00" + login + "[23:59:50" + timeout + "[00:00:10" + login
	options := logs.Options{}
	require.NoError(t, options.SetClock("", "Europe/Berlin"))
	_, reports := diagnose(t, options, write(t, "2027-01-02-1.log.gz", log)...)
	require.Len(t, reports, 1)
	assert.Equal(t, time.Date(2027, time.January, 2, 22, 59, 50, 0, time.UTC), reports[0].At)
	assert.EqualValues(t, 20_000, *reports[0].Gap)
	assert.Empty(t, reports[0].Match)

	undated := write(t, "latest.log", log)
	require.ErrorIs(t, logs.Inputs(undated, nil, options)[0].Err, format.ErrNoDate)
	require.NoError(t, options.SetClock("2027-01-02", "+01:00"))
	_, again := diagnose(t, options, undated...)
	assert.Equal(t, reports, again)
}

func TestTheEndOfSummerTime(t *testing.T) {
	paths := write(t, "2027-10-31-1.log", "[02:30:00"+login+"[02:59:50"+timeout+"[02:00:10"+login)
	options := logs.Options{}
	d, _ := diagnose(t, options, paths...)
	assert.Contains(t, strings.Join(d.Notes(), " "), "go backwards")

	require.NoError(t, options.SetClock("", "Europe/Berlin"))
	d, reports := diagnose(t, options, paths...)
	assert.Empty(t, d.Notes())
	require.Len(t, reports, 1)
	assert.EqualValues(t, 20_000, *reports[0].Gap)
}

func TestLinesOfOneSecondKeepTheirOrder(t *testing.T) {
	d, reports := diagnose(t, logs.Options{}, write(t, "2027-01-02.log", "[10:00:00"+login+"[10:05:00"+timeout+"[10:05:00"+login)...)
	require.Len(t, reports, 1)
	assert.Equal(t, reconnect.OutcomeReturned, reports[0].Outcome)
	assert.Empty(t, d.Summary.Issues())
}

func TestPlayersWhoDropTogetherAreNoMatch(t *testing.T) {
	var log string
	for _, line := range []string{"[10:00:00" + login, "[10:05:00" + timeout} {
		for _, player := range []string{"ana", "bo", "cy", "dee"} {
			log += strings.ReplaceAll(line, "ana", player)
		}
	}
	d, reports := diagnose(t, logs.Options{}, write(t, "2027-01-02.log", log)...)
	assert.Len(t, reports, 4)
	assert.Empty(t, d.Summary.Issues())
}

func verdicts(reports []reconnect.Report) (drops []string) {
	for _, report := range reports {
		drop := string(report.Outcome)
		for _, finding := range report.Findings {
			drop += " " + string(finding.Name)
		}
		drops = append(drops, drop)
	}
	return drops
}

// The log is that of Teeworlds 0.7.5, less the lines of its start. Its own client was
// killed and started again after the timeout, then before it, and then not at all.
func TestAFormatForARealGame(t *testing.T) {
	teeworlds, err := format.Open("../../docs/example/teeworlds.yaml")
	require.NoError(t, err)
	_, reports := diagnose(t, logs.Options{Format: teeworlds}, "testdata/teeworlds.log")
	assert.Equal(t, []string{"started_over", "started_over duplicate_session no_recovery", "unknown"}, verdicts(reports))
}

// The log is that of Colyseus 0.18, less its patches. Its own client had a clean cut, and then a half-open one.
func TestTheLogOfARealColyseusServer(t *testing.T) {
	_, reports := diagnose(t, logs.Options{}, "../../docs/example/server.log")
	assert.Equal(t, []string{"resumed", "resumed rejoin_blocked"}, verdicts(reports))
}

func TestAGzipThatIsCutShortSaysSo(t *testing.T) {
	lines, _ := unreal(t, time.Minute)
	path := write(t, "server.log.gz", strings.Join(lines, ""))[0]
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(path, info.Size()/2))

	d := logs.NewDiagnosis(reconnect.Terms{}, func(reconnect.Report) error { return nil })
	require.ErrorContains(t, d.Run(t.Context(), logs.Inputs([]string{path}, nil, logs.Options{}), func(*logs.File) {}), "cut short")
	assert.Positive(t, d.Summary.Drops)
}

func BenchmarkDiagnosis(b *testing.B) {
	var log bytes.Buffer
	_, err := logstest.Unreal{Sessions: 26_000, Every: 3 * time.Second, Noise: 9}.Write(&log)
	require.NoError(b, err)
	b.SetBytes(int64(log.Len()))
	for b.Loop() {
		d := logs.NewDiagnosis(reconnect.Terms{}, func(reconnect.Report) error { return nil })
		inputs := logs.Inputs([]string{logs.Stdin}, bytes.NewReader(log.Bytes()), logs.Options{})
		require.NoError(b, d.Run(b.Context(), inputs, func(*logs.File) {}))
	}
}

func TestALogThatGivesNothingSaysWhy(t *testing.T) {
	for log, want := range map[string]string{
		`2027-01-02 10:00:00 INFO bo: REJOIN held {"player": "ana"}`:                     "where a player could have typed it",
		`{"level":"info","time":"2027-01-02T10:00:00Z","message":"starting Centrifugo"}`: "only at the level debug",
	} {
		d, _ := diagnose(t, logs.Options{}, write(t, "server.log", log)...)
		assert.Zero(t, d.Events)
		assert.ErrorContains(t, d.NothingFound(), want)
	}
}

func TestADateThatCannotBeAFilesOwnIsRefused(t *testing.T) {
	options := logs.Options{}
	require.NoError(t, options.SetClock("2027-01-02", ""))
	before, after := "[23:50:00"+login+"[23:59:50"+timeout, "[00:00:10"+login

	for _, input := range logs.Inputs(write(t, "server.log", after, "server.log.1", before), nil, options) {
		require.ErrorContains(t, input.Err, "--date can be the day of only one")
	}
	reading := logs.NewReading(func([]reconnect.Event, time.Time) error { return nil })
	upload := func(name, log string) error {
		file, err := logs.Open(name, strings.NewReader(log), options)
		require.NoError(t, err)
		return reading.Read(t.Context(), file)
	}
	require.NoError(t, upload("server.log.1", before))
	require.ErrorContains(t, upload("server.log", after), "--date can be the day of only one")

	paths := write(t, "latest.log", after, "2027-01-02-1.log.gz", before)
	require.ErrorContains(t, logs.Inputs(paths, nil, options)[0].Err, "it would start before")

	require.NoError(t, options.SetClock("2027-01-03", ""))
	_, reports := diagnose(t, options, paths...)
	require.Len(t, reports, 1)
	assert.EqualValues(t, 20_000, *reports[0].Gap)
}

func TestMidnightMayPassBeforeTheFirstKnownLine(t *testing.T) {
	paths := write(t, "2027-01-02-2.log", "[23:59:00] [Server thread/INFO]: Saving\n[00:00:10"+login)
	assert.Equal(t, time.Date(2027, time.January, 3, 0, 0, 10, 0, time.UTC), logs.Inputs(paths, nil, logs.Options{})[0].Start)
}

func TestALogOfJoinsAloneSaysWhatItCannotTell(t *testing.T) {
	d, _ := diagnose(t, logs.Options{}, write(t, "2027-01-02.log", "[10:00:00"+login+"[10:01:00"+login)...)
	assert.Contains(t, strings.Join(d.Notes(), " "), "No session ends")
}
