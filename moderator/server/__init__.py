"""One meeting's dashboard and room view, and the server for many meetings."""
