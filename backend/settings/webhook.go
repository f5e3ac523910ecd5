package settings

import (
	"context"
	"encoding/json"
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

// Webhook returns the webhook, whose URL is empty while there is none.
func (s *Settings) Webhook(ctx context.Context) (Webhook, error) {
	found, err := store.All(s.db.Reader(ctx), func(w *Webhook) []any {
		return []any{&w.URL, &w.Format, store.JSON(&w.Sources)}
	}, "SELECT url, format, sources FROM webhook")
	if len(found) == 0 {
		return Webhook{Format: "slack"}, err
	}
	return found[0], nil
}

// SetWebhook replaces the webhook.
func (s *Settings) SetWebhook(ctx context.Context, hook Webhook) error {
	address, err := url.Parse(hook.URL)
	if hook.URL != "" && (err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http") {
		return reconnect.Errorf(reconnect.ErrInvalid, "a webhook's address must be a whole URL that starts with https:// or http://")
	}
	for _, source := range hook.Sources {
		if _, err := s.Source(ctx, source); err != nil {
			return err
		}
	}
	sources, err := json.Marshal(hook.Sources)
	if err != nil {
		return err
	}
	return s.db.Exec(ctx, "REPLACE INTO webhook VALUES (1, ?, ?, ?)", hook.URL, hook.Format, string(sources))
}
