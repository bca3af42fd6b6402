"""Curators' decisions about records, the queue of doubtful ones, audits and releases."""
