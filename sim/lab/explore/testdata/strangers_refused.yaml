name: Two other clients are refused while the player plays on
policy: {token_lifetime: 5s}
steps:
  - {at: 3s, player: ana, fault: forged_token}
  - {at: 6s, player: ana, fault: second_device}
