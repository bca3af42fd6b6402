"""The agreement report on a workspace's annotations."""
