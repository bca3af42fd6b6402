"""Running a Label Studio server, or reaching a team's own, and keeping it in step with the store."""
