"""Runs in Label Studio's environment. Its arguments arrive on standard input, where other users cannot see them."""

import json
import logging
import os
import sys
import threading
from importlib import import_module


def exit_with_parent() -> None:
    """Standard input closes however the workbench ends, even by `kill -9`, so no server is left behind."""
    while os.read(0, 1):
        pass
    os._exit(0)


if __name__ == "__main__":
    sys.argv = ["label-studio", *json.loads(sys.stdin.readline())]
    threading.Thread(target=exit_with_parent, daemon=True).start()
    # The line of a request to sign up holds the invitation token.
    logging.getLogger("django.server").addFilter(lambda record: "token=" not in record.getMessage())
    import_module("label_studio.server").main()
