package folder_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// Without a tag, a field would be stored under its name in Go, and renaming it would lose what users have.
func TestEveryFieldThatIsStoredAsJSONHasANameOfItsOwn(t *testing.T) {
	var check func(reflect.Type)
	check = func(stored reflect.Type) {
		if reflect.PointerTo(stored).Implements(reflect.TypeFor[json.Marshaler]()) {
			return
		}
		switch stored.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(stored.Elem())
		case reflect.Struct:
			for field := range stored.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if field.IsExported() && name != "-" {
					assert.True(t, name != "" || field.Anonymous, "%s.%s has no name in JSON", stored, field.Name)
					check(field.Type)
				}
			}
		}
	}
	for _, stored := range []any{reconnect.Report{}, reconnect.Policy{}, settings.SourceSettings{}, settings.TapSettings{}} {
		check(reflect.TypeOf(stored))
	}
}
