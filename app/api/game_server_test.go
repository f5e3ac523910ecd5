package api_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/api"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestACheckAnswersAServerAsAConsoleDoes(t *testing.T) {
	var received []reconnect.Event
	policy := reconnect.Policy{Terms: reconnect.Terms{Grace: 12_000}}
	handler := api.ForCheck(policy, func(events []reconnect.Event) { received = events })
	call := func(method, path string, body *bytes.Buffer, header, value string) *httptest.ResponseRecorder {
		request, answer := httptest.NewRequest(method, "/api/v1"+path, body), httptest.NewRecorder()
		request.Header.Set(header, value)
		handler.ServeHTTP(answer, request)
		return answer
	}

	var batch bytes.Buffer
	zipped := gzip.NewWriter(&batch)
	_, err := zipped.Write([]byte(`{"step": "joined", "player": "ana", "match": "m1"}` + "\n" + `{"step": "joined"}`))
	require.NoError(t, err)
	require.NoError(t, zipped.Close())
	answer := call("POST", "/sources/any/events", &batch, "Content-Encoding", "gzip")
	assert.Contains(t, answer.Body.String(), `"accepted":1,"rejected":1`)
	require.Len(t, received, 1)

	answer = call("GET", "/sources/any/policy", &batch, "Authorization", "Bearer any")
	assert.Contains(t, answer.Body.String(), `"grace_ms":12000`)
	answer = call("GET", "/sources/any/policy?wait=1ms", &batch, "If-None-Match", answer.Header().Get("ETag"))
	assert.Equal(t, http.StatusNotModified, answer.Code)
	assert.Equal(t, http.StatusNotFound, call("GET", "/reports", &batch, "Accept", "*/*").Code)
}
