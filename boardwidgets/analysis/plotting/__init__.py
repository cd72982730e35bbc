"""The plots, and `Analysis`, which joins them to a table and a finding."""
