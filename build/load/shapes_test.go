package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// shape is a way for input to be large. At size n its reports, one a line, are
// about n times as much work as at size 1.
type shape struct {
	name    string
	reports func(n int) string
}

func sizes() []int { return []int{1, 10, 100} }

// save writes the reports of one size to a file in a folder.
func (s shape) save(b *testing.B, folder string, size int) (file string) {
	b.Helper()
	file = filepath.Join(folder, fmt.Sprint(s.name, " x", size, ".jsonl"))
	require.NoError(b, os.WriteFile(file, []byte(s.reports(size)), 0o600))
	return file
}

// BenchmarkShapes only saves the inputs, for the benchmark of the screens.
func BenchmarkShapes(b *testing.B) {
	const folder = "../bin/shapes"
	require.NoError(b, os.MkdirAll(folder, 0o700))
	for _, shape := range shapes() {
		for _, size := range sizes() {
			shape.save(b, folder, size)
		}
	}
}

func shapes() []shape {
	const wrongRestore = `"state":{"gold":1},"live_state":{"gold":2}`
	return []shape{
		{"long timeline", func(n int) string {
			changes := repeat(60*n, ",", func(i int) string {
				return fmt.Sprintf(`{"at":%d,"step":"changed","attributes":{"ping":%d},"patch":[{"op":"add","path":"/k%[2]d","value":1}]}`, epoch+2000+i, i)
			})
			return drop(0, "", `{"gold":1}`, changes+",", `"state":{"gold":1}`)
		}},
		{"many attempts", func(n int) string {
			attempts := repeat(30*n, ",", func(i int) string {
				return fmt.Sprintf(`{"at":%d,"step":"attempted","session":"t%d","token":"secret-%[2]d"},`+
					`{"at":%[1]d,"step":"refused","session":"t%[2]d","reason":"already_connected"}`, epoch+2000+i, i)
			})
			return drop(0, "", `{"gold":1}`, attempts+",", wrongRestore)
		}},
		{"large states", func(n int) string {
			state := func(wear int) string {
				return `{"bag":[` + repeat(60*n, ",", func(i int) string { return fmt.Sprintf(`{"item":"i%d","wear":%d}`, i, i%7*wear) }) + `]}`
			}
			return drop(0, "", state(1), "", `"state":`+state(1)+`,"live_state":`+state(2))
		}},
		{"many attributes", func(n int) string {
			return repeat(20*n, "\n", func(i int) string {
				attributes := repeat(90, ",", func(j int) string { return fmt.Sprintf(`"a%d":"v%d"`, (i+j)%(90+n), i%(1+j*j)) })
				return drop(i, `"attributes":{`+attributes+`},`, `{"gold":1}`, "", wrongRestore)
			})
		}},
		{"one huge issue", func(n int) string {
			return repeat(100*n, "\n", func(i int) string { return drop(i, "", `{"gold":1}`, "", wrongRestore) })
		}},
		{"many small issues", func(n int) string {
			return repeat(100*n, "\n", func(i int) string {
				word := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i))
				return drop(i, `"message":"lost my `+word+`",`, `{"gold":1}`, "", `"state":{"gold":1}`)
			})
		}},
		{"one restless player", func(n int) string {
			return repeat(10*n, "\n", func(i int) string {
				report := drop(i, `"kind":"`+[]string{"capture", "filed"}[i%2]+`",`, `{"gold":1}`, "", wrongRestore)
				return strings.Replace(report, fmt.Sprintf(`"p-%d"`, i), `"p-0"`, 1)
			})
		}},
	}
}

const epoch = 1_790_000_000_000

// drop is the ith player's drop and resume, with parts of its JSON given.
func drop(i int, fields, held, whileAway, restored string) string {
	at := epoch + 20_000*i
	return fmt.Sprintf(`{%s"player":"p-%d","match":"m-%d","policy":{"grace_ms":30000},"changes_complete":true,"timeline":[`+
		`{"at":%d,"step":"joined","session":"a%[2]d"},{"at":%[5]d,"step":"held","session":"a%[2]d","reason":"connection_lost","state":%[6]s},%s`+
		`{"at":%d,"step":"accepted","session":"b%[2]d"},{"at":%[8]d,"step":"restored","session":"b%[2]d",%[9]s},`+
		`{"at":%[8]d,"step":"synced","session":"b%[2]d"}]}`, fields, i, i/8, at, at+1000, held, whileAway, at+12_000, restored)
}

func repeat(count int, separator string, part func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}
