"""Looking after a workspace: backups, and checks of its health."""
