package index

// CountPlayers counts the players whom the reports name, and one more for each report that names none.
func (s Selection) CountPlayers() (count int) {
	var met bitset
	for e := range s.x.matching(s.filter) {
		if e.player == 0 || met.add(int(e.player)) {
			count++
		}
	}
	return count
}
