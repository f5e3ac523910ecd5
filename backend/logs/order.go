package logs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Stdin is the path that means standard input.
const Stdin = "-"

// Input is a file that has been looked at, and can be opened to be read.
type Input struct {
	Name    string
	Size    int64     // 0 if unknown
	Start   time.Time // of a log's first known line
	Reports bool      // it holds reports, not events or a log; so may an empty file
	Empty   bool
	Err     error // why it cannot be read; it names the file

	options   Options
	undated   bool // only the options give its day
	isLog     bool
	resembles *format.Format // if no line of it gives an event
	kept      *File          // a pipe cannot be opened twice
	closer    io.Closer
}

// Inputs looks at the start of each file, and puts the logs in the order of their first
// lines. A log with no line to know it by takes the format of the others.
func Inputs(paths []string, stdin io.Reader, options Options) []*Input {
	var inputs []*Input
	var known *format.Format
	for _, path := range paths {
		input := &Input{Name: path, options: options}
		input.Err = inFile(path, input.look(stdin, len(paths) == 1))
		known, inputs = cmp.Or(known, input.options.Format), append(inputs, input)
	}
	for _, input := range inputs {
		if input.isLog && input.Err == nil && input.options.Format == nil {
			if input.options.Format = cmp.Or(known, input.resembles, options.Fallback); input.options.Format == nil {
				input.Err = inFile(input.Name, format.Unrecognised())
			}
		}
	}
	slices.SortStableFunc(inputs, func(a, b *Input) int { return a.Start.Compare(b.Start) })
	for i, input := range inputs {
		if input.undated && input.Err == nil {
			input.Err = inFile(input.Name, input.checkDate(inputs[:i], inputs[i+1:]))
		}
	}
	return inputs
}

// checkDate refuses a given date that cannot be this file's. The files of one folder are
// one server's: they cannot all start on that day, and the one with no date is the newest.
func (in *Input) checkDate(earlier, later []*Input) error {
	for i, other := range slices.Concat(earlier, later) {
		switch {
		case other.Start.IsZero() || filepath.Dir(other.Name) != filepath.Dir(in.Name):
		case other.undated:
			return sharedDateError(other.Name)
		case i >= len(earlier) && other.Start.After(in.Start):
			return reconnect.Errorf(reconnect.ErrInvalid, "with this --date it would start before %s: "+
				"give the day of this file's first line, or put that day in its name", other.Name)
		}
	}
	return nil
}

func sharedDateError(other string) error {
	return reconnect.Errorf(reconnect.ErrInvalid, "neither this file nor %s has a date, and --date can be the day of "+
		"only one: put each one's first day in its name, as in server-2027-01-02.log", other)
}

func (in *Input) look(stdin io.Reader, alone bool) (err error) {
	file, err := in.open(stdin)
	if err != nil {
		return err
	}
	if alone { // nothing else can be meant by the date
		file.date = cmp.Or(in.options.Date, file.date)
	}
	if alone || in.Size == 0 {
		in.kept = file
	} else {
		defer in.closer.Close()
	}
	in.Reports, in.isLog = file.HoldsReports() || file.IsEmpty(), file.IsLog() && !file.IsEmpty()
	if in.Empty = file.IsEmpty(); in.isLog {
		in.options.Format, in.resembles = file.Format, file.resembled()
	}
	in.Start, err = file.Start()
	in.undated = file.undated
	return err
}

func (in *Input) open(stdin io.Reader) (*File, error) {
	content := io.NopCloser(stdin)
	if in.Name != Stdin {
		opened, err := os.Open(in.Name)
		if err != nil {
			return nil, withoutPath(err)
		}
		if info, err := opened.Stat(); err == nil && info.Mode().IsRegular() {
			in.Size = info.Size()
		}
		content = opened
	}
	file, err := Open(in.Name, content, in.options)
	if in.closer = content; err != nil {
		return nil, errors.Join(withoutPath(err), content.Close())
	}
	return file, nil
}

// withoutPath leaves the naming of the file to the caller.
func withoutPath(err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		return named.Err
	}
	return err
}

// Use opens the file for the length of a call. It may be called once.
func (in *Input) Use(ctx context.Context, use func(context.Context, *File) error) (err error) {
	if in.Err != nil {
		return in.Err
	}
	file := in.kept
	if file == nil {
		if file, err = in.open(nil); err != nil {
			return inFile(in.Name, err)
		}
	}
	defer in.closer.Close()
	if file.IsLog() {
		file.Format = in.options.Format
	}
	in.kept = nil
	return use(ctx, file)
}
