"""The application: workspace, store, rounds, jobs, command line and site."""
