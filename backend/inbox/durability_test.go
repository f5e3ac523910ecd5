package inbox_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const victimFolder = "REJOIN_TEST_VICTIM_FOLDER"

func TestKillUnderLoadLosesNoAcknowledgedReport(t *testing.T) {
	if dir := os.Getenv(victimFolder); dir != "" {
		acknowledgeUntilKilled(t, dir)
		return
	}
	dir := t.TempDir()
	var acknowledged []string
	for _, killAfter := range []int{20, 70} {
		victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		victim.Env = append(os.Environ(), victimFolder+"="+dir)
		output, err := victim.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, victim.Start())
		for lines, n := bufio.NewScanner(output), 1; lines.Scan(); n++ {
			if acknowledged = append(acknowledged, lines.Text()); n == killAfter {
				require.NoError(t, victim.Process.Kill())
			}
		}
		require.Error(t, victim.Wait())
	}

	f := openIn(t, dir)
	var stored []string
	for _, report := range f.all() {
		stored = append(stored, report.ID)
	}
	assert.GreaterOrEqual(t, len(acknowledged), 90)
	assert.Subset(t, stored, acknowledged)
	assert.Equal(t, len(stored), f.onlyIssue().Count)
}

func acknowledgeUntilKilled(t *testing.T, dir string) {
	t.Helper()
	in := openIn(t, dir)
	var senders errgroup.Group
	for sender := range 16 {
		senders.Go(func() error {
			for {
				id, err := in.Add(t.Context(), asFiled(lateDrop(fmt.Sprint(sender), noon())))
				if err != nil {
					return err
				}
				fmt.Println(id)
			}
		})
	}
	require.NoError(t, senders.Wait())
}

// SQLite reports its page limit with the same code as a full disk.
func TestFullDiskRefusesClearlyAndRecovers(t *testing.T) {
	f := newFixture(t)
	f.add(complaint("ana", "Before"))
	limitPages := func(pages int) {
		f.exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
	}
	limitPages(1) // it is raised to the present size

	failures := make([]error, 12)
	var senders sync.WaitGroup
	for i := range failures {
		senders.Go(func() {
			_, failures[i] = f.Add(t.Context(), complaint("ben", strings.Repeat("long ", i%2*4000)+"story"))
		})
	}
	senders.Wait()
	acknowledged := 0
	for _, err := range failures {
		if err == nil {
			acknowledged++
		} else {
			require.ErrorIs(t, err, reconnect.ErrNoRoom)
		}
	}
	require.ErrorContains(t, errors.Join(failures...), "the disk is full")
	assert.Len(t, f.players("story"), acknowledged)

	limitPages(1 << 30)
	f.add(complaint("cy", strings.Repeat("long ", 4000)))
	assert.Len(t, f.all(), acknowledged+2)
}
