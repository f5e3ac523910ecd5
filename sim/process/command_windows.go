package process

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

var (
	continuation = regexp.MustCompile(` [\\^]\n|(&&)\s*\n`)
	lineBreak    = regexp.MustCompile(`\n\s*`)
	// Quoted text is matched only to be passed over.
	pathOfProgram = regexp.MustCompile(`"[^"]*"|(?m:^|&&)\s*[\w.-]+/[^\s"]*`)
)

// shell runs a line with cmd. One rejoin.yaml serves a whole team, so it makes up for two of cmd's ways:
// cmd takes the slash in ./server for the start of an option, and it stops at the first line break.
func shell(line string) *exec.Cmd {
	line = continuation.ReplaceAllString(line, "$1 ")
	line = pathOfProgram.ReplaceAllStringFunc(line, func(match string) string {
		if strings.HasPrefix(match, `"`) {
			return match
		}
		return filepath.FromSlash(match)
	})
	line = lineBreak.ReplaceAllString(line, "& ")
	command := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`} // it has its own quoting
	return command
}

// findProgram looks in the command's folder first, as cmd does.
func findProgram(name, dir string) string {
	if beside, err := filepath.Abs(filepath.Join(dir, name)); err == nil {
		if found, err := exec.LookPath(beside); err == nil {
			return found
		}
	}
	return name
}
