"""The registry: training, comparing, promoting and using a workspace's models."""
