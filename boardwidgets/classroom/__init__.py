"""What a teacher runs for a class: marking, the league and the hall."""
