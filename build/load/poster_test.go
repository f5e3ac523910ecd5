package load_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
)

var errAskedToWait = errors.New("asked to send again")

// poster posts from any goroutine, over connections that it keeps. It writes its
// own requests, because an http.Client would take a fifth of the machine from the server.
func poster(c consoletest.Client, route string, connections int) func(body []byte) error {
	host, idle := strings.TrimPrefix(c.Base, "http://"), make(chan *bufio.ReadWriter, connections)
	for range connections {
		conn, err := net.Dial("tcp", host)
		require.NoError(c.TB, err)
		c.TB.Cleanup(func() { conn.Close() })
		idle <- bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
	}
	send := func(body []byte) error {
		conn := <-idle
		defer func() { idle <- conn }()
		fmt.Fprintf(conn, "POST /api/v1%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", route, host, c.Key, len(body), body)
		if err := conn.Flush(); err != nil {
			return err
		}
		response, err := http.ReadResponse(conn.Reader, nil)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		switch response.StatusCode {
		case http.StatusOK:
			return err
		case http.StatusServiceUnavailable:
			return errAskedToWait
		default:
			return fmt.Errorf("%s: %s", response.Status, answer)
		}
	}
	return func(body []byte) (err error) {
		for err = send(body); errors.Is(err, errAskedToWait); {
			err = send(body)
		}
		return err
	}
}
