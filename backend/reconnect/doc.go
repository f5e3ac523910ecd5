// Package reconnect is the vocabulary that every other package speaks: events,
// the reports made of them, the findings drawn from those, and policies.
package reconnect
