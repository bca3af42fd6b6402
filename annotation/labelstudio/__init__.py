"""Label Studio: its data shapes and its server."""
