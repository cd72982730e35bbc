"""What the command, Sphinx and MkDocs share: boards from an author's files and notebooks."""
