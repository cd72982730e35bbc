"""The MkDocs plugin. MkDocs finds it under the name `boardwidgets`, so nothing imports it."""
