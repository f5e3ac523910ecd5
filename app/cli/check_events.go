package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

// receiveEvents stands in for a console during a check, so that a server's
// reporter needs only another address. It stores nothing and takes any key.
func receiveEvents(address string, suite *checklist.Suite) (stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot take events at %s: %w", address, err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/v1/sources/{source}/events", func(w http.ResponseWriter, r *http.Request) {
		batch, err := io.ReadAll(http.MaxBytesReader(w, r.Body, ingest.MaxBatchBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		events, rejects, _ := ingest.Events(batch, time.Now()) // it refuses only a larger batch
		suite.Observe(events)
		_ = json.NewEncoder(w).Encode(rejects)
	})
	// A server that obeys the policy gets the terms that the check was told.
	mux.HandleFunc("GET /api/v1/sources/{source}/policy", func(w http.ResponseWriter, r *http.Request) {
		policy := reconnect.DefaultPolicy()
		policy.Terms = suite.Server.Terms().Or(policy.Terms)
		tag := fmt.Sprintf(`"check-%d-%d"`, policy.Grace, policy.TokenLifetime)
		w.Header().Set("ETag", tag)
		if r.Header.Get("If-None-Match") != tag {
			_ = json.NewEncoder(w).Encode(policy)
			return
		}
		wait, _ := time.ParseDuration(r.URL.Query().Get("wait")) // none means no waiting
		select {
		case <-time.After(wait):
		case <-r.Context().Done():
		}
		w.WriteHeader(http.StatusNotModified)
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // ends at stop
	return func() { server.Close() }, nil
}
