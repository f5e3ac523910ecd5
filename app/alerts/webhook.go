package alerts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// payload is an alert in a webhook's format. An alert may quote a player, so
// nothing in it is left able to mention anyone or to dress up a link.
func payload(format string, alert activity.Alert) any {
	const zeroWidthSpace = "\u200b"
	text := alert.Text
	if !alert.Open() {
		lasted := reconnect.MillisOf(alert.EndedAt.Sub(alert.RaisedAt).Round(time.Second))
		text = fmt.Sprintf("Ended after %s. %s", lasted, cmp.Or(alert.Present, alert.Text))
		if alert.Present != "" {
			text += " At its start: " + alert.Text
		}
	}
	text = strings.ReplaceAll(text, "@", "@"+zeroWidthSpace)
	// Escaped, this stays within Slack's 4,000 characters and Discord's 2,000.
	line := fmt.Sprintf("Rejoin, %s: %.700s", alert.Source, text)
	switch format {
	case "slack":
		escaped := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(line)
		return map[string]any{"text": escaped, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
	case "discord":
		const suppressEmbeds = 1 << 2
		var escapes []string
		for _, mark := range "\\*_~`|[]<>#" {
			escapes = append(escapes, string(mark), `\`+string(mark))
		}
		return map[string]any{
			"content": strings.NewReplacer(escapes...).Replace(line),
			"flags":   suppressEmbeds, "allowed_mentions": map[string]any{"parse": []string{}},
		}
	default:
		body := map[string]any{
			"id": alert.ID, "source": alert.Source, "rule": alert.Rule, "issue": alert.Issue,
			"message": text, "raised_at": alert.RaisedAt, "state": "open",
		}
		if !alert.Open() {
			body["state"], body["ended_at"] = "ended", alert.EndedAt
		}
		return body
	}
}

// newClient makes a client that tries again, waiting twice as long each time,
// after a lost connection, a 429 or a 5xx.
func newClient(retries int, firstWait time.Duration) *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.RetryMax, client.RetryWaitMin, client.RetryWaitMax = retries, firstWait, time.Minute
	client.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		return min(most, retryablehttp.DefaultBackoff(least, most, attempt, response)) // which obeys any Retry-After
	}
	client.HTTPClient.Timeout = 10 * time.Second
	// Following a redirect would turn the POST into a GET, and count that as delivered.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	// The library's own log lines and errors spell out the URL, which is a secret.
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	return client
}

// post delivers an alert. Its error names neither the URL nor the host, as
// people who are not admins read it.
func post(ctx context.Context, client *retryablehttp.Client, hook settings.Webhook, alert activity.Alert) error {
	body, err := json.Marshal(payload(hook.Format, alert))
	if err != nil {
		return err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, hook.URL, body)
	if err != nil {
		return errors.New("the webhook's address is not a URL")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if response != nil {
		defer response.Body.Close()
	}
	return failureOf(response, err)
}

func failureOf(response *http.Response, cause error) error {
	if response == nil {
		return unreachableError{cause}
	}
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

// unreachableError keeps its cause out of its text.
type unreachableError struct{ cause error }

func (e unreachableError) Error() string { return "the webhook could not be reached" }
func (e unreachableError) Unwrap() error { return e.cause }

// Try sends a sample alert once, and tells the admin who asked why it failed.
func Try(ctx context.Context, hook settings.Webhook, now time.Time) error {
	if hook.URL == "" {
		return reconnect.Errorf(reconnect.ErrConflict, "no webhook is set")
	}
	client := newClient(0, 0)
	defer client.HTTPClient.CloseIdleConnections()
	err := post(ctx, client, hook,
		activity.Alert{Source: "test", Rule: "test", Text: "Alerts will arrive here.", RaisedAt: now})
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("%w: %w", err, failed.Err)
	}
	if err != nil {
		return reconnect.Errorf(reconnect.ErrConflict, "%w", err)
	}
	return nil
}
