package cli

import "github.com/rejoin-console/rejoin/backend/ingest"

// localeFlags go with every command that reads a file of reports or a log.
type localeFlags struct {
	DateOrder ingest.DateOrder `enum:",dmy,mdy" default:"" placeholder:"dmy|mdy" help:"How to read 01/02/2027, where the file leaves it open."`
	Decimal   ingest.Decimal   `enum:",point,comma" default:"" placeholder:"point|comma" help:"The decimal mark, where the file leaves it open."`
}

func (f localeFlags) locale() ingest.Locale {
	return ingest.Locale{DateOrder: f.DateOrder, Decimal: f.Decimal}
}
