package cli

import "github.com/rejoin-console/rejoin/backend/ingest"

// localeFlags go with every command that reads a file of reports. They convert to an ingest.Locale.
type localeFlags struct {
	DateOrder ingest.DateOrder `enum:",dmy,mdy" default:"" placeholder:"dmy|mdy" help:"How to read 01/02/2027, where the file leaves it open."`
	Decimal   ingest.Decimal   `enum:",point,comma" default:"" placeholder:"point|comma" help:"The decimal mark, where the file leaves it open."`
}
