"""What the game tells bots and studies."""
