"""How Castles looks. Each part is a small cached group, so a match's frames share most of them."""
