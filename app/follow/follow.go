// Package follow sends a growing log to a console. It marks its place only once the
// console has the events before it, and the console counts a repeated event once, so
// nothing is lost or doubled wherever either of them stops.
package follow

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/app/kit/reporter"
	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// After this many lines, a log that is still not recognised is worth a word.
const patienceLines = 200

// Config is what the followers of one command share.
type Config struct {
	Reporter *reporter.Reporter
	Format   *format.Format // nil recognises a built-in one
	Date     time.Time      // of the first line, if lines have none; by default worked out from the file
	Zone     *time.Location // by default the format's, or else this machine's
	Say      func(string)   // tells the user
}

// sender turns the lines of one log into events for the reporter.
type sender struct {
	Config
	name    string
	reader  *format.Reader // nil until the format is known
	lines   int            // of a pipe, before that
	doubted bool           // the user has been told that it is not known
	badLine time.Time      // when they were last told of one
}

func (s *sender) say(text string, args ...any) { s.Say(s.name + ": " + fmt.Sprintf(text, args...)) }

// recognise reports whether the format is known, or can be from the log's first lines.
func (s *sender) recognise(head string) bool {
	if s.reader != nil {
		return true
	}
	if s.Format == nil {
		s.Format = format.Recognise(head)
	}
	if s.Format == nil {
		if !s.doubted && max(s.lines, strings.Count(head, "\n")) >= patienceLines {
			s.doubted = true
			s.say("so far %v", format.Unrecognised())
		}
		return false
	}
	if !s.Format.Zoned() {
		s.Zone = cmp.Or(s.Zone, time.Local)
	}
	s.reader = s.Format.NewReader(format.Options{Zone: s.Zone, Now: time.Now})
	s.say("following, in the format %s", s.Format.Name)
	return true
}

// firstDay works out the day on which a log starts, from when its last line was written.
func (s *sender) firstDay(text io.Reader, written time.Time) time.Time {
	const day = 24 * time.Hour
	guess := written.UTC().Truncate(day)
	reader := s.Format.NewReader(format.Options{Date: guess, Zone: s.Zone})
	lines := bufio.NewReader(text)
	for err := error(nil); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		_, _ = reader.Read(s.Format.Match(strings.TrimRight(line, "\r\n"))) // only its clock is wanted
	}
	if !reader.AssumedDate() {
		return guess
	}
	// The last line is no later than the file, give or take a clock's error.
	return written.Add(time.Minute).Add(guess.Sub(reader.Latest())).UTC().Truncate(day)
}

// queue hands the reporter the events of some lines. It waits while the reporter is full.
func (s *sender) queue(ctx context.Context, lines string) error {
	for line := range strings.Lines(lines) {
		m := s.Format.Match(strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n"))
		events, err := s.reader.Read(m)
		if err != nil && m.Known() && !errors.Is(err, format.ErrUnknownPlayer) {
			s.leaveOut(err)
		} else if m != nil && m.Typed {
			s.leaveOut(errors.New(format.TypedAdvice))
		}
		for _, event := range events {
			if err := s.record(ctx, event); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sender) record(ctx context.Context, event reconnect.Event) error {
	encoded, err := json.Marshal(event)
	for err == nil {
		if err = s.Reporter.RecordJSON(encoded); !errors.Is(err, reporter.ErrFull) {
			break
		}
		if err = s.Reporter.Flush(ctx); err != nil {
			return err
		}
	}
	if err != nil {
		s.leaveOut(err)
	}
	return nil
}

func (s *sender) leaveOut(cause error) {
	if time.Since(s.badLine) > time.Second {
		s.badLine = time.Now()
		s.say("a line was left out: %v", cause)
	}
}

// Stream follows a pipe to its end, and waits until the console has all of it. The
// caller's program is held up only once the reporter's queue is full.
func Stream(ctx context.Context, config Config, name string, pipe io.Reader) error {
	ended := make(chan error, 1)
	go func() { ended <- (&sender{Config: config, name: name}).stream(ctx, pipe) }() // a read cannot be interrupted
	select {
	case err := <-ended:
		if ctx.Err() == nil && err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	case <-ctx.Done():
	}
	return nil
}

func (s *sender) stream(ctx context.Context, pipe io.Reader) error {
	var head strings.Builder // the lines before the format is known
	lines := bufio.NewReaderSize(pipe, chunkBytes)
	for {
		read, readErr := lines.ReadSlice('\n')
		line := string(read)
		if errors.Is(readErr, bufio.ErrBufferFull) {
			readErr = nil
		}
		if s.reader == nil {
			head.WriteString(line)
			if s.lines++; s.recognise(line) {
				line = head.String()
				s.reader.NextFile(cmp.Or(s.Date, s.firstDay(strings.NewReader(line), time.Now())))
				head.Reset()
			} else if head.Len() > logs.HeadBytes || readErr != nil && head.Len() > 0 {
				return format.Unrecognised()
			}
		}
		if s.reader != nil {
			if err := s.queue(ctx, line); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return s.Reporter.Flush(ctx)
		} else if readErr != nil {
			return readErr
		}
	}
}
