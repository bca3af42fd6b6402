"""The site's accounts."""

from sqlite_utils import Database
from werkzeug.security import check_password_hash, generate_password_hash

from guidelines.errors import UserError
from workbench.store.database import now


def user_names(db: Database) -> list[str]:
    return [name for (name,) in db.execute("select name from users order by name")]


def add_user(db: Database, name: str, password: str) -> None:
    if not name.strip():
        raise UserError("A user needs a name.")
    row = (name.strip(), generate_password_hash(password), now())
    if not db.execute("insert or ignore into users values (?, ?, ?)", row).rowcount:
        raise UserError(f"There is a user {name} already. `workbench users password` gives them a new password.")


def set_password(db: Database, name: str, password: str) -> None:
    changed = db.execute("update users set password_hash = ? where name = ?", (generate_password_hash(password), name))
    _require_user(db, name, changed.rowcount)


def remove_user(db: Database, name: str) -> None:
    _require_user(db, name, db.execute("delete from users where name = ?", (name,)).rowcount)


def session_key(db: Database, name: str) -> str | None:
    """Names the user and their password's salt, so that a new password ends their sessions."""
    row = db.execute("select name, password_hash from users where name = ?", (name,)).fetchone()
    return f"{row[1].split('$')[1]}:{row[0]}" if row else None


def password_matches(db: Database, name: str, password: str) -> bool:
    row = db.execute("select password_hash from users where name = ?", (name,)).fetchone()
    return row is not None and check_password_hash(row[0], password)


def _require_user(db: Database, name: str, rows_changed: int) -> None:
    if not rows_changed:
        raise UserError(f"There is no user {name}. The users are: {', '.join(user_names(db)) or 'none yet'}.")
