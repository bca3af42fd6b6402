"""Labelled documents in, a tagger out."""

import os

# By default torch's threads spin while they wait for each other, which makes training many times slower
# whenever another program, such as a browser or Label Studio, takes one of a laptop's cores.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
