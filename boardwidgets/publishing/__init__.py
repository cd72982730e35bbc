"""Boards and games outside a notebook: on sites, in hand-ins and on paper."""
