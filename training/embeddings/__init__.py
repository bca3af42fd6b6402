"""Word vectors learned from a corpus, after Weston et al. (2019)."""
