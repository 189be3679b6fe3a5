"""Importing this loads what child processes need. Only the process that forks them does so: see `isolation.preload`."""

import gc
import logging
import signal

# Ctrl-C reaches every process of a command, and it is the command's to deal with.
signal.signal(signal.SIGINT, signal.SIG_IGN)
gc.disable()

try:
    import makeready.worker  # noqa: F401
    from makeready.generations.built_in import warm_up
    from makeready.models.local import is_downloaded

    # A download would leave threads behind, which a process that forks must not have.
    if is_downloaded():
        warm_up()
except Exception:
    # The child that needs what failed will fail too, and its task reports that.
    logging.getLogger(__name__).debug("Preloading failed", exc_info=True)

# A collection in a child would write to every object, and so copy the memory that they all share.
gc.freeze()
gc.enable()
