package folder

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWholeWordsAreReplaced(t *testing.T) {
	assert.Equal(t, "ERASED, not p-1042 or xp-104; ERASED.log ERASED",
		withoutWords("p-104, not p-1042 or xp-104; p-104.log p-104", []string{"p-104"}))
	assert.Equal(t, "玩家ERASED掉线了, ERASED가", withoutWords("玩家p-104掉线了, p-104가", []string{"p-104"}))
}

func TestACaseKeepsItsStepsAndKeysWhateverThePlayerWasCalled(t *testing.T) {
	assert.Equal(t, `# by ERASED
name: ERASED loses a ERASED
description: >
  First ERASED,

  then more.
steps:
  - {at: 5s, player: ana, fault: kick} # a ERASED
`, text{prose: caseProse}.without(`# by name
name: name loses a kick
description: >
  First kick,

  then more.
steps:
  - {at: 5s, player: ana, fault: kick} # a kick
`, []string{"name", "kick"}))
}
