"""Putting into words what a disk or a database can do to any piece of work."""

import errno
import os
import sqlite3

from guidelines.errors import UserError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
CARRY_ON = "What was saved before is safe. Make room, then repeat this step, and it carries on."
DISK_FULL = f"The disk is full, or your quota on it is used up. {CARRY_ON}"
MEND_DAMAGE = "Keep the folder as it is, and bring back a backup with `workbench restore FILE NEW_DIR`."
DATABASE_FAULTS = {
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: f"The disk refused to read or write the database, most likely because it is full. {CARRY_ON}",
    **dict.fromkeys(DAMAGE, f"The workspace's database is damaged. {MEND_DAMAGE}"),
    sqlite3.SQLITE_BUSY: "Other work has been writing to the database for a minute. Try again when it has ended.",
    sqlite3.SQLITE_READONLY: "The database cannot be written. Check that you own the workspace's folder and files.",
    sqlite3.SQLITE_CANTOPEN: "The database cannot be opened. Check that its folder is yours and the disk has room.",
}


def explain(error: BaseException) -> str | None:
    """The cause and the fix, or None for what can only be a fault in the program."""
    if isinstance(error, UserError):
        return str(error)
    for cause in _causes(error):
        if isinstance(cause, sqlite3.Error):
            if known := DATABASE_FAULTS.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF):
                return known
            if str(cause).startswith("no such table"):
                return f"The workspace's database is damaged: there is {cause}. {MEND_DAMAGE}"
        # Libraries in Rust and C++ pass on the system's words, not its number.
        if any(os.strerror(number) in str(cause) for number in NO_ROOM):
            return DISK_FULL
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return None


def _causes(error: BaseException) -> list[BaseException]:
    """Cleaning up after one error often raises another."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain
