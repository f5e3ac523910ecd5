package reconnect

// ShortID cuts the middle out of a long ID, for a sentence or a narrow column.
// Both ends stay, since IDs that share a prefix differ at their end.
func ShortID(id string) string {
	const longest, head, tail = 20, 8, 6
	if len(id) <= longest {
		return id
	}
	runes := []rune(id)
	if len(runes) <= longest {
		return id
	}
	return string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
}
