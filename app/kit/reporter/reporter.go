// Package reporter sends a Go game server's events to Rejoin, and follows the policy
// set there. Copy this file into your server; it needs only the standard library of Go 1.22.
//
//	rejoin := reporter.New(reporter.Config{URL: "https://rejoin.example.com", Key: serverKey, Source: "eu-prod"})
//	go rejoin.FollowPolicy(ctx)
//	rejoin.Record(reporter.Event{Step: "joined", Player: player, Match: match, Session: session, Token: token})
//	grace := rejoin.Terms(map[string]any{"connection": "cellular"}).Grace
//	err := rejoin.Close(shutdownCtx)
package reporter

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"
)

const (
	batchDelay    = 100 * time.Millisecond
	longestRetry  = 5 * time.Second
	maxBatchBytes = 1 << 20
)

// Forever is the grace period of a game that holds a slot until the match ends. It is safe in a timer.
const Forever = 100 * 365 * 24 * time.Hour

// ErrDenied means that the console does not take the key, or not for this source.
var ErrDenied = errors.New("the console refused")

// ErrFull means that MaxQueueBytes are waiting.
var ErrFull = errors.New("the queue is full")

// Config says where events go. URL, Key and Source are required.
type Config struct {
	URL    string // the console's address
	Key    string // a server key
	Source string
	Name   string // how the console lists this server; the host name by default

	Defaults      Terms        // the terms until the console first answers
	MaxQueueBytes int          // Record discards events while this much is waiting; 16 MiB by default
	Warn          func(string) // the standard logger by default
}

// Event is one step of a session. Step and Player are required.
type Event struct {
	At      time.Time `json:"at"` // now by default
	Step    string    `json:"step"`
	Player  string    `json:"player"`
	Match   string    `json:"match,omitempty"`
	Session string    `json:"session,omitempty"` // a new one for each connection
	Slot    string    `json:"slot,omitempty"`
	Node    string    `json:"node,omitempty"` // the server's name by default
	Reason  string    `json:"reason,omitempty"`
	Active  []string  `json:"active,omitempty"` // the player's open sessions just after this step

	Grace        time.Duration `json:"-"` // on held
	Token        string        `json:"-"` // only its fingerprint is sent
	TokenExpires time.Time     `json:"-"`

	Tick      *int64 `json:"tick,omitempty"`
	Seq       *int64 `json:"seq,omitempty"`
	Count     *int64 `json:"count,omitempty"`
	State     any    `json:"state,omitempty"`
	LiveState any    `json:"live_state,omitempty"`
	What      string `json:"what,omitempty"`
	Patch     any    `json:"patch,omitempty"` // RFC 6902
	Harmful   bool   `json:"harmful,omitempty"`

	Attributes map[string]any `json:"attributes,omitempty"`
}

// Reporter queues events and sends them in the background. It is safe for concurrent use.
type Reporter struct {
	config Config
	wake   chan struct{}
	stop   context.CancelFunc
	done   chan struct{}

	mu          sync.Mutex
	queue       [][]byte // lines of JSON, oldest first
	queuedBytes int
	answered    int           // events that have left the queue
	failure     error         // of the latest attempt
	attempted   chan struct{} // closed and replaced after each attempt
	discarded   int
	policy      policy
	warnedAt    map[string]time.Time
}

// New starts a reporter. The console need not be up.
func New(config Config) *Reporter {
	host, _ := os.Hostname()
	config.Name, config.MaxQueueBytes = cmp.Or(config.Name, host), cmp.Or(config.MaxQueueBytes, 16<<20)
	if config.Warn == nil {
		config.Warn = func(message string) { log.Print("Rejoin: ", message) }
	}
	ctx, stop := context.WithCancel(context.Background())
	r := &Reporter{
		config: config, wake: make(chan struct{}, 1), stop: stop, done: make(chan struct{}),
		attempted: make(chan struct{}), warnedAt: map[string]time.Time{},
	}
	go r.sendQueue(ctx)
	return r
}

// Record queues an event. It never waits for the network.
func (r *Reporter) Record(event Event) {
	event.Node = cmp.Or(event.Node, r.config.Name)
	line, err := encode(event)
	if err == nil {
		err = r.RecordJSON(line)
	}
	if err != nil {
		r.mu.Lock()
		r.discarded++
		r.mu.Unlock()
		r.warn("discarding events", err)
	}
}

// RecordJSON queues an event that is already one line of JSON, or says why it cannot.
func (r *Reporter) RecordJSON(line []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(line) > maxBatchBytes:
		return errors.New("an event is over 1 MiB")
	case r.queuedBytes+len(line) > r.config.MaxQueueBytes:
		return ErrFull
	}
	r.queue, r.queuedBytes = append(r.queue, line), r.queuedBytes+len(line)
	select {
	case r.wake <- struct{}{}:
	default:
	}
	return nil
}

// encode puts the token's fingerprint wherever the token was.
func encode(event Event) ([]byte, error) {
	if event.At.IsZero() {
		event.At = time.Now()
	}
	sent := struct {
		Event
		By    string         `json:"by"`
		Grace any            `json:"grace_ms,omitempty"`
		Token map[string]any `json:"token,omitempty"`
	}{Event: event, By: "server"}
	if event.Grace >= Forever {
		sent.Grace = "forever"
	} else if event.Grace > 0 {
		sent.Grace = event.Grace.Milliseconds()
	}
	sum := sha256.Sum256([]byte(event.Token))
	fingerprint := hex.EncodeToString(sum[:8])
	if event.Token != "" {
		if sent.Token = map[string]any{"fingerprint": fingerprint}; !event.TokenExpires.IsZero() {
			sent.Token["expires_at"] = event.TokenExpires
		}
	}
	line, err := marshal(sent)
	if len(event.Token) < 8 { // a shorter one would match ordinary words
		return line, err
	}
	quoted, _ := json.Marshal(event.Token)
	return bytes.ReplaceAll(line, quoted[1:len(quoted)-1], []byte("token:"+fingerprint)), err
}

// standIn takes the place of NaN and the infinities, for which encoding/json has no hook. No game has this number.
const standIn = -0x1.7e10a2p+125

// marshal writes null for a number that JSON cannot hold, so that it does not cost the event.
func marshal(value any) ([]byte, error) {
	line, err := json.Marshal(value)
	var unsupported *json.UnsupportedValueError
	if !errors.As(err, &unsupported) || !replaceNonFinite(reflect.ValueOf(&value).Elem(), 0) {
		return line, err
	}
	line, err = json.Marshal(value)
	for _, number := range []any{float32(standIn), float64(standIn)} {
		written, _ := json.Marshal(number)
		line = bytes.ReplaceAll(line, written, []byte("null"))
	}
	return line, err
}

// replaceNonFinite sets v to a copy with standIn, and leaves the game's own values alone. It fails on a cycle.
func replaceNonFinite(v reflect.Value, depth int) bool {
	const deepest = 200
	ok := depth < deepest
	copyOf := func(part reflect.Value) reflect.Value {
		copied := reflect.New(part.Type()).Elem()
		copied.Set(part)
		ok = ok && replaceNonFinite(copied, depth+1)
		return copied
	}
	switch kind := v.Kind(); {
	case v.IsZero():
	case v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		v.SetFloat(standIn)
	case kind == reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			v.Index(i).Set(copyOf(v.Index(i)))
		}
	case kind == reflect.Map:
		entries := v.MapRange()
		copied := reflect.MakeMap(v.Type())
		for entries.Next() {
			copied.SetMapIndex(entries.Key(), copyOf(entries.Value()))
		}
		v.Set(copied)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i)
			written := field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct
			if written && field.Tag.Get("json") != "-" {
				ok = ok && replaceNonFinite(v.Field(i), depth+1)
			}
		}
	}
	return ok
}

// Discarded counts the events that were given up: the queue was full, or they were not valid.
func (r *Reporter) Discarded() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.discarded
}

// Flush waits until the console has answered for every event so far. It waits out a
// console that is down, and returns ErrDenied from one that will not take the key.
func (r *Reporter) Flush(ctx context.Context) error {
	r.mu.Lock()
	target, attempted := r.answered+len(r.queue), r.attempted
	waiting := len(r.queue)
	r.mu.Unlock()
	for waiting > 0 {
		select {
		case <-attempted:
		case <-r.done:
			return fmt.Errorf("%d events were not sent: the reporter is closed", waiting)
		case <-ctx.Done():
			return fmt.Errorf("%d events were not sent: %w", waiting, ctx.Err())
		}
		r.mu.Lock()
		failure := r.failure
		waiting, attempted = target-r.answered, r.attempted
		r.mu.Unlock()
		if errors.Is(failure, ErrDenied) {
			return failure
		}
	}
	return nil
}

// Close sends what is waiting, for as long as ctx allows, and stops.
func (r *Reporter) Close(ctx context.Context) error {
	err := r.Flush(ctx)
	r.stop()
	<-r.done
	return err
}

// Check asks the console once whether it takes the key.
func (r *Reporter) Check(ctx context.Context) error {
	_, err := r.post(ctx, nil)
	return err
}

func (r *Reporter) sendQueue(ctx context.Context) {
	defer close(r.done)
	for {
		select {
		case <-r.wake:
		case <-ctx.Done():
			return
		}
		for delay, left := batchDelay, true; left && pause(ctx, delay); {
			var err error
			if left, err = r.sendBatch(ctx); err == nil {
				delay = 0
			} else if ctx.Err() == nil {
				r.warn("events are waiting", err)
				delay = min(2*delay+batchDelay+rand.N(batchDelay), longestRetry)
			}
		}
	}
}

// sendBatch takes a batch off the queue only once it is answered. Rejoin counts an event once, however often it comes.
func (r *Reporter) sendBatch(ctx context.Context) (left bool, err error) {
	r.mu.Lock()
	count, size := 0, 0
	for ; count < len(r.queue) && size+len(r.queue[count]) <= maxBatchBytes; count++ {
		size += len(r.queue[count])
	}
	batch := r.queue[:count]
	r.mu.Unlock()
	if count == 0 {
		return false, nil
	}
	rejected, err := r.post(ctx, batch)

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure = err; err == nil {
		clear(batch)
		r.queue, r.queuedBytes = r.queue[count:], r.queuedBytes-size
		r.answered, r.discarded = r.answered+count, r.discarded+rejected
	}
	close(r.attempted)
	r.attempted = make(chan struct{})
	return len(r.queue) > 0, err
}

// post says how many events the console found invalid. After an error, none is known to have arrived.
func (r *Reporter) post(ctx context.Context, batch [][]byte) (rejected int, err error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	response, err := r.call(ctx, http.MethodPost, "/events", bytes.Join(batch, []byte("\n")), "")
	if err != nil {
		return 0, err
	}
	var answer struct {
		Accepted *int
		Rejected int
		Problems []struct{ Error string }
	}
	switch response.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		r.warn("events were refused", response)
		return len(batch), nil
	case http.StatusUnauthorized, http.StatusForbidden:
		return 0, fmt.Errorf("%w: %w", ErrDenied, response)
	}
	// A proxy's page with the status 200 is no acknowledgement.
	if json.Unmarshal(response.body, &answer) != nil || answer.Accepted == nil {
		return 0, response
	}
	if len(answer.Problems) > 0 {
		r.warn("events were refused", errors.New(answer.Problems[0].Error))
	}
	return answer.Rejected, nil
}

// reply is the console's answer. It is also the error, if it is not the one that was wanted.
type reply struct {
	status int
	etag   string
	body   []byte
}

func (r reply) Error() string { return fmt.Sprintf("status %d: %.300s", r.status, r.body) }

func (r *Reporter) call(ctx context.Context, method, path string, body []byte, etag string) (reply, error) {
	address := strings.TrimRight(r.config.URL, "/") + "/api/v1/sources/" + url.PathEscape(r.config.Source) + path
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+r.config.Key)
	request.Header.Set("Rejoin-Server", r.config.Name)
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxBatchBytes))
	return reply{response.StatusCode, response.Header.Get("ETag"), bytes.TrimSpace(answer)}, err
}

// Terms are what the policy says for one player.
type Terms struct {
	Grace            time.Duration
	TokenLifetime    time.Duration
	TokenRenew       time.Duration
	HeartbeatTimeout time.Duration
	WhileAway        string // shielded or vulnerable
}

type policy struct {
	Grace            millis            `json:"grace_ms"`
	TokenLifetime    millis            `json:"token_lifetime_ms"`
	TokenRenew       millis            `json:"token_renew_ms"`
	HeartbeatTimeout millis            `json:"heartbeat_timeout_ms"`
	WhileAway        string            `json:"while_away"`
	When             map[string]string `json:"when"`
	Overrides        []policy          `json:"overrides"`
}

type millis time.Duration

func (m *millis) UnmarshalJSON(written []byte) error {
	count := Forever.Milliseconds()
	if string(written) != `"forever"` {
		if err := json.Unmarshal(written, &count); err != nil {
			return err
		}
	}
	*m = millis(time.Duration(count) * time.Millisecond)
	return nil
}

// over fills what the policy leaves out from other terms.
func (p policy) over(terms Terms) Terms {
	return Terms{
		Grace:            cmp.Or(time.Duration(p.Grace), terms.Grace),
		TokenLifetime:    cmp.Or(time.Duration(p.TokenLifetime), terms.TokenLifetime),
		TokenRenew:       cmp.Or(time.Duration(p.TokenRenew), terms.TokenRenew),
		HeartbeatTimeout: cmp.Or(time.Duration(p.HeartbeatTimeout), terms.HeartbeatTimeout),
		WhileAway:        cmp.Or(p.WhileAway, terms.WhileAway),
	}
}

// Terms gives the latest terms for a player with some attributes. They stay as they are while the console is down.
func (r *Reporter) Terms(attributes map[string]any) Terms {
	r.mu.Lock()
	defer r.mu.Unlock()
	given := r.config.Defaults
	terms := r.policy.over(Terms{
		Grace: cmp.Or(given.Grace, 30*time.Second), TokenLifetime: cmp.Or(given.TokenLifetime, 5*time.Minute),
		TokenRenew: cmp.Or(given.TokenRenew, time.Minute), HeartbeatTimeout: cmp.Or(given.HeartbeatTimeout, 8*time.Second),
		WhileAway: cmp.Or(given.WhileAway, "shielded"),
	})
	for _, override := range r.policy.Overrides {
		applies := true
		for name, value := range override.When {
			applies = applies && strings.EqualFold(fmt.Sprint(attributes[name]), value)
		}
		if applies {
			return override.over(terms)
		}
	}
	return terms
}

// FollowPolicy keeps Terms up to date until ctx ends.
func (r *Reporter) FollowPolicy(ctx context.Context) {
	for etag := ""; ctx.Err() == nil; {
		var err error
		if etag, err = r.awaitPolicy(ctx, etag); err != nil && ctx.Err() == nil {
			r.warn("keeping the last policy", err)
			pause(ctx, 500*time.Millisecond+rand.N(time.Second))
		}
	}
}

func (r *Reporter) awaitPolicy(ctx context.Context, etag string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 45*time.Second)
	defer cancel()
	response, err := r.call(ctx, http.MethodGet, "/policy?wait=30s", nil, etag)
	if err != nil || response.status == http.StatusNotModified {
		return etag, err
	}
	var latest policy
	if response.status != http.StatusOK || response.etag == "" || json.Unmarshal(response.body, &latest) != nil {
		return etag, response
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.policy = latest
	return response.etag, nil
}

// warn speaks of a topic at most once a minute, so that an outage does not flood the log.
func (r *Reporter) warn(topic string, cause error) {
	r.mu.Lock()
	due := time.Since(r.warnedAt[topic]) > time.Minute
	if due {
		r.warnedAt[topic] = time.Now()
	}
	r.mu.Unlock()
	if due {
		r.config.Warn(topic + ": " + cause.Error())
	}
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, delay time.Duration) bool {
	select {
	case <-time.After(delay):
		return true
	case <-ctx.Done():
		return false
	}
}
