"""Rooms, their outlines and doors, and how two of them meet on the table."""
