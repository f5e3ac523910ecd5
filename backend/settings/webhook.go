package settings

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Webhook says where alerts are sent.
type Webhook struct {
	URL     string   `json:"url" maxLength:"2000" doc:"A secret: whoever has it can post to the channel. Empty turns the webhook off."`
	Format  string   `json:"format" enum:"slack,discord,json"`
	Sources []string `json:"sources,omitempty" maxItems:"1000" doc:"The sources whose alerts it gets. None means all."`
}

// Wants reports whether a source's alerts are sent.
func (w Webhook) Wants(source string) bool {
	return w.URL != "" && (len(w.Sources) == 0 || slices.Contains(w.Sources, source))
}

// Tag changes with any change to the webhook.
func (w Webhook) Tag() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", w.URL, w.Format, w.Sources)))
}

// Webhook returns the webhook, whose URL is empty while there is none.
func (s *Settings) Webhook(ctx context.Context) (Webhook, error) { return webhookIn(s.db.Reader(ctx)) }

func webhookIn(db store.Querier) (Webhook, error) {
	hook, found, err := store.One(db, func(w *Webhook) []any {
		return []any{&w.URL, &w.Format, store.JSON(&w.Sources)}
	}, "SELECT url, format, sources FROM webhook")
	if !found {
		return Webhook{Format: "slack"}, err
	}
	return hook, nil
}

// CheckWebhook names what keeps a webhook from being set.
func (s *Settings) CheckWebhook(ctx context.Context, hook Webhook) error {
	address, err := url.Parse(hook.URL)
	if hook.URL != "" && (err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http") {
		return reconnect.Errorf(reconnect.ErrInvalid, "a webhook's address must be a whole URL that starts with https:// or http://")
	}
	for _, source := range hook.Sources {
		if _, err := s.Source(ctx, source); err != nil {
			return err
		}
	}
	return nil
}

// SetWebhook replaces the webhook, unless one of the guards refuses to let the stored one go.
func (s *Settings) SetWebhook(ctx context.Context, hook Webhook, guards ...func(stored Webhook) error) error {
	sources, err := json.Marshal(hook.Sources)
	if err := cmp.Or(err, s.CheckWebhook(ctx, hook)); err != nil {
		return err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		stored, err := webhookIn(tx)
		for _, guard := range guards {
			err = cmp.Or(err, guard(stored))
		}
		if err != nil {
			return err
		}
		return tx.Exec("REPLACE INTO webhook VALUES (1, ?, ?, ?)", hook.URL, hook.Format, string(sources))
	})
	if err == nil {
		for _, cancel := range s.webhookUsers.Range {
			cancel.(context.CancelFunc)()
		}
	}
	return err
}

// UntilWebhookChanges gives a context that ends when the webhook is next set.
func (s *Settings) UntilWebhookChanges(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	s.webhookUsers.Store(ctx, cancel)
	context.AfterFunc(ctx, func() { s.webhookUsers.Delete(ctx) })
	return ctx, cancel
}
