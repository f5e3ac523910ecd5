package follow

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// textEncoding is UTF-8 or, as Windows PowerShell writes it, UTF-16. A place counts the file's own bytes.
type textEncoding struct {
	encoding.Encoding
	newline []byte
}

func encodingOf(file *os.File) textEncoding {
	if mark, _ := io.ReadAll(io.LimitReader(fromTop(file), 2)); string(mark) == "\xff\xfe" {
		return textEncoding{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), []byte("\n\x00")}
	}
	return textEncoding{encoding.Nop, []byte("\n")}
}

// wholeLines gives the length of a chunk up to the end of its last line.
func (e textEncoding) wholeLines(chunk []byte) int {
	for end := len(chunk); ; {
		if end = bytes.LastIndex(chunk[:end], e.newline); end < 0 {
			return 0
		} else if end%len(e.newline) == 0 { // and so not the halves of two characters
			return end + len(e.newline)
		}
	}
}

func (e textEncoding) decode(chunk []byte) string {
	text, _ := e.NewDecoder().Bytes(chunk) // it replaces what it cannot read
	return string(text)
}
