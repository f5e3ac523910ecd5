package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/rejoin-console/rejoin/app/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"rejoin": func() { os.Exit(cli.Main(os.Args[1:])) },
	})
}

func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REJOIN_DATA", filepath.Join(env.WorkDir, "data"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "utf16": saveAsUTF16},
	})
}

// expectStatus is the script command "status 2 rejoin ARGS".
func expectStatus(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// saveAsUTF16 is the script command "utf16 FILE". It saves the last output as Windows PowerShell's > does.
func saveAsUTF16(script *testscript.TestScript, _ bool, args []string) {
	text := strings.ReplaceAll(script.ReadFile("stdout"), "\n", "\r\n")
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	script.Check(err)
	script.Check(os.WriteFile(script.MkAbs(args[0]), encoded, 0o600))
}
