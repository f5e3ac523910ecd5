package api

import "github.com/danielgtaylor/huma/v2"

// allowForever lets every grace period in the API be "forever", which reconnect.Millis reads and writes.
func (a *API) allowForever() {
	for _, schema := range a.huma.OpenAPI().Components.Schemas.Map() {
		if number := schema.Properties["grace_ms"]; number != nil {
			either := &huma.Schema{
				Description: number.Description,
				OneOf:       []*huma.Schema{number, {Type: huma.TypeString, Enum: []any{"forever"}}},
			}
			either.PrecomputeMessages()
			schema.Properties["grace_ms"] = either
		}
	}
}
