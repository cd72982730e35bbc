"""From states to the page. All but `widget` runs on the standard library, for Pyodide."""
