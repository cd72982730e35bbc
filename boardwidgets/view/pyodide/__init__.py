"""Playing in a page with no kernel: what the page is given, and what runs there."""
