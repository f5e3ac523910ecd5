package console

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/rejoin-console/rejoin/backend/settings"
)

const (
	lockFile     = "console.lock"
	urlFile      = "console.url"
	ownerKeyFile = "owner.key"
)

// AlreadyRunningError says that another console has the data folder.
type AlreadyRunningError struct{ Dir, URL string }

func (e AlreadyRunningError) Error() string {
	return fmt.Sprintf("a console is already running on %s: use it at %s, stop it, or give this one another folder with --data", e.Dir, e.URL)
}

// claim is a data folder that this process runs the console on. The system
// frees the lock when the process dies, so a crash leaves nothing to clear.
type claim struct {
	dir  string
	lock *flock.Flock
}

func claimFolder(dir string) (claim, error) {
	c := claim{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	claimed, err := c.lock.TryLock()
	if err != nil || claimed {
		return c, err
	}
	url, err := os.ReadFile(filepath.Join(dir, urlFile))
	if err != nil {
		url = []byte("the address it prints") // it is still starting
	}
	return c, AlreadyRunningError{Dir: dir, URL: string(url)}
}

func (c claim) release() error {
	return c.lock.Unlock()
}

// announce leaves the console's address for a second start to name. It writes
// over the last one in place, which needs no room on a full disk.
func (c claim) announce(url string) error {
	file, err := os.OpenFile(filepath.Join(c.dir, urlFile), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(url)
	return errors.Join(err, file.Truncate(int64(len(url))), file.Close())
}

// ownerKey is the same at every start, so open tabs survive a restart. It grants
// nothing new: whoever can read the folder can make keys in it.
func (c claim) ownerKey() (string, error) {
	path := filepath.Join(c.dir, ownerKeyFile)
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if key := strings.TrimSpace(string(stored)); key != "" {
		return key, nil
	}
	key := settings.NewSecret()
	return key, os.WriteFile(path, []byte(key+"\n"), 0o600)
}
