package console_test

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

func TestASecondStartOnOneFolderNamesTheFirst(t *testing.T) {
	first := consoletest.Start(t)
	_, err := console.Start(t.Context(), first.Options)
	require.ErrorContains(t, err, "use it at "+first.URL)
	assert.Equal(t, http.StatusOK, first.Do("GET /me", nil).Status)
}

func TestAPortInUseSaysWhatToDoAndFreesTheFolder(t *testing.T) {
	first := consoletest.Start(t)
	options := console.Options{Data: t.TempDir(), Listen: strings.TrimPrefix(first.URL, "http://"), Bots: 4}
	_, err := console.Start(t.Context(), options)
	require.ErrorContains(t, err, "choose another address with --listen")

	consoletest.Start(t, func(retry *console.Options) { retry.Data = options.Data })
}

func TestTheMatchServerStaysOnLoopback(t *testing.T) {
	_, err := console.Start(t.Context(), console.Options{Data: t.TempDir(), Listen: "127.0.0.1:0", SimListen: "0.0.0.0:0"})
	require.ErrorContains(t, err, "--sim-listen takes a loopback address")
}

func TestTheSignInLinkOutlivesARestart(t *testing.T) {
	first := consoletest.Start(t)
	assert.Equal(t, first.OwnerKey, first.Restart().OwnerKey)
}

func TestTheDataFolderIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	data := filepath.Join(t.TempDir(), "data")
	consoletest.Start(t, func(options *console.Options) { options.Data = data })
	require.NoError(t, filepath.Walk(data, func(path string, info fs.FileInfo, err error) error {
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, path)
		return nil
	}))
}

func TestItServesTLSFromFiles(t *testing.T) {
	issuer := httptest.NewTLSServer(nil) // only for its certificate, and a client that trusts it
	defer issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "tls.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	c := consoletest.Start(t, func(options *console.Options) {
		options.TLSCert, options.TLSKey = write("CERTIFICATE", issuer.Certificate().Raw), write("PRIVATE KEY", key)
	})

	response, err := issuer.Client().Get(c.URL + "/healthz")
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
	assert.NotNil(t, response.TLS)
}

func TestTheMatchServerSaysWhyItTurnsARequestAway(t *testing.T) {
	c := consoletest.Start(t)
	for _, test := range []struct{ query, origin, want string }{
		{"", "", "400 Bad Request name the player"},
		{"?player=ana", "http://elsewhere", "403 Forbidden"},
		{"?player=" + strings.Repeat("x", 80<<10), "", "431 Request Header Fields Too Large"},
	} {
		header := http.Header{}
		if test.origin != "" {
			header.Set("Origin", test.origin)
		}
		_, response, err := websocket.DefaultDialer.DialContext(t.Context(), c.SimURL+"/"+test.query, header)
		require.ErrorIs(t, err, websocket.ErrBadHandshake)
		body, _ := io.ReadAll(response.Body)
		assert.Contains(t, response.Status+" "+string(body), test.want)
	}
}
