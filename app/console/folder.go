package console

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/rejoin-console/rejoin/backend/inbox"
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

// folder is a data folder that this process runs the console on. The system
// frees the lock when the process dies, so a crash leaves nothing to clear.
type folder struct {
	dir  string
	lock *flock.Flock
}

func claimFolder(dir string) (folder, error) {
	f := folder{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	claimed, err := f.lock.TryLock()
	if err != nil || claimed {
		return f, err
	}
	url, err := os.ReadFile(filepath.Join(dir, urlFile))
	if err != nil {
		url = []byte("the address it prints") // it is still starting
	}
	return f, AlreadyRunningError{Dir: dir, URL: string(url)}
}

func (f folder) release() error {
	return f.lock.Unlock()
}

// announce leaves the console's address for a second start to name.
func (f folder) announce(url string) error {
	return os.WriteFile(filepath.Join(f.dir, urlFile), []byte(url), 0o600)
}

// ownerKey is the same at every start, so open tabs survive a restart. It grants
// nothing new: whoever can read the folder can make keys in it.
func (f folder) ownerKey() (string, error) {
	path := filepath.Join(f.dir, ownerKeyFile)
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if key := strings.TrimSpace(string(stored)); key != "" {
		return key, nil
	}
	key := inbox.NewSecret()
	return key, os.WriteFile(path, []byte(key+"\n"), 0o600)
}
