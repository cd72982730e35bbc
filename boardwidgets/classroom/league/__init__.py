"""Tournaments of students' files, each in its own process, and their reports.

Users reach these through `bw`. The entries' processes import this package, so it imports nothing.
"""
