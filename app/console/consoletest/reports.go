package consoletest

import (
	"net/url"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Reports lists the first page of a search, without timelines.
func (c Client) Reports(query string) []reconnect.Report {
	c.TB.Helper()
	return Call[List[reconnect.Report]](c, "GET /reports?q="+url.QueryEscape(query), nil).Items
}

// Await waits until a search finds a report, and gives the newest one whole.
func (c Client) Await(query string) reconnect.Report {
	c.TB.Helper()
	var found []reconnect.Report
	Until(c.TB, "a report matches "+query, func() bool {
		found = c.Reports(query)
		return len(found) > 0
	})
	return Call[reconnect.Report](c, "GET /reports/"+found[0].ID, nil)
}
