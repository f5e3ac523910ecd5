//go:build linux

package cli_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/store"
)

// smallDisk mounts a file system of its own, and gives a function that fills it and one that makes room again.
func smallDisk(t *testing.T) (dir string, fill, free func()) {
	t.Helper()
	dir = t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=8m"); err != nil {
		t.Skipf("this user may not mount a file system: %v", err)
	}
	t.Cleanup(func() { assert.NoError(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	filler := filepath.Join(dir, "filler")
	return dir,
		func() { require.ErrorIs(t, os.WriteFile(filler, make([]byte, 8<<20), 0o600), syscall.ENOSPC) },
		func() { require.NoError(t, os.Remove(filler)) }
}

func TestAFullDiskCanBeServedAndBackedUpAfterACleanStop(t *testing.T) {
	t.Parallel()
	for _, lost := range [][]string{nil, {"-shm", "-wal"}} { // a folder may have been copied without them
		disk, fill, free := smallDisk(t)
		c := consoletest.Start(t, func(options *console.Options) { options.Data = filepath.Join(disk, "data") })
		const report = `{"source": "eu", "message": "hi"}`
		consoletest.Call[any](c.Client, "POST /reports", report)
		require.NoError(t, c.Close())
		for _, suffix := range lost {
			require.NoError(t, os.Remove(filepath.Join(c.Options.Data, store.DatabaseFile+suffix)))
		}
		backUp := func() {
			fill()
			restored := t.TempDir()
			output, err := exec.CommandContext(t.Context(), "rejoin", "backup", "--data", c.Options.Data,
				filepath.Join(restored, store.DatabaseFile)).CombinedOutput()
			require.NoError(t, err, "%s", output)
			assert.Len(t, consoletest.Start(t, func(options *console.Options) { options.Data = restored }).Reports("hi"), 1)
		}

		backUp()
		fill()
		c = c.Restart()
		assert.Len(t, c.Reports("hi"), 1)
		assert.Equal(t, http.StatusInsufficientStorage, c.Do("POST /reports", report).Status)
		if lost == nil {
			backUp()
		}
		free()
		consoletest.Call[any](c.Client, "POST /reports", report)
	}
}
