"""The analyses that play games of their own."""
