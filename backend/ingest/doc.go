// Package ingest turns bytes from outside into clean reports and events, and
// writes the CSV that it reads. It is the only place where outside input is
// parsed, so it is also where limits are enforced and where token secrets end.
package ingest
