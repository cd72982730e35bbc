"""Tables for people to play at, each on a phone of their own. Users reach it as `bw.host`."""
