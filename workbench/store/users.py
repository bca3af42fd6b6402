"""The site's accounts."""

from dataclasses import dataclass

from sqlite_utils import Database
from werkzeug.security import check_password_hash, generate_password_hash

from guidelines.errors import UserError
from workbench.roles import Role
from workbench.store.database import now, transaction

NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    created_at: str
    session_key: str


def all_accounts(db: Database) -> list[Account]:
    return _select(db, "order by name")


def user_names(db: Database) -> list[str]:
    return [account.name for account in all_accounts(db)]


def account_named(db: Database, name: str) -> Account:
    if found := _select(db, "where name = ?", name.strip()):
        return found[0]
    raise UserError(f"There is no user {name}. The users are: {', '.join(user_names(db)) or 'none yet'}.")


def account_of_session(db: Database, session_key: str) -> Account | None:
    return next(iter(_select(db, "where session_key = ?", session_key)), None)


def operators(db: Database) -> list[Account]:
    return _select(db, "where role = ?", Role.OPERATOR)


def add_user(db: Database, name: str, password: str, role: Role | None = None) -> Account:
    """Without a role, a viewer; but an operator while there is none."""
    name, password_hash = checked_name(name, "A user's name"), generate_password_hash(password)
    with transaction(db):
        if _select(db, "where name = ?", name):
            raise UserError(f"There is a user {name} already. Choose another name, or give them a new password.")
        role = role or (Role.VIEWER if operators(db) else Role.OPERATOR)
        row = (name, password_hash, now(), role)
        db.execute("insert into users (name, password_hash, created_at, role) values (?, ?, ?, ?)", row)
        return account_named(db, name)


def set_password(db: Database, name: str, password: str) -> Account:
    password_hash = generate_password_hash(password)
    with transaction(db):
        account = account_named(db, name)
        db.execute("update users set password_hash = ? where name = ?", (password_hash, account.name))
        _end_access(db, account)
        return account_named(db, name)


def set_role(db: Database, name: str, role: Role) -> None:
    with transaction(db):
        account = account_named(db, name)
        if account.role != role:
            _spare_last_operator(db, account)
            db.execute("update users set role = ? where name = ?", (role, account.name))
            _end_access(db, account)


def remove_user(db: Database, name: str) -> None:
    with transaction(db):
        account = account_named(db, name)
        _spare_last_operator(db, account)
        db.execute("delete from users where name = ?", (account.name,))


def password_matches(db: Database, name: str, password: str) -> bool:
    return authenticate(db, name, password) is not None


def authenticate(db: Database, name: str, password: str) -> Account | None:
    row = db.execute("select password_hash, session_key from users where name = ?", (name,)).fetchone()
    if row is None:
        generate_password_hash(password)  # To take as long as for a name that somebody has.
        return None
    return account_of_session(db, row[1]) if check_password_hash(row[0], password) else None


def checked_name(name: str, what: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= NAME_CHARACTERS or not name.isprintable():
        raise UserError(f"{what} takes 1 to {NAME_CHARACTERS} printable characters.")
    return name


def _select(db: Database, clause: str, *values: str) -> list[Account]:
    rows = db.execute(f"select name, role, created_at, session_key from users {clause}", values)
    return [Account(name, Role(role), created_at, session_key) for name, role, created_at, session_key in rows]


def _spare_last_operator(db: Database, account: Account) -> None:
    if operators(db) == [account]:
        raise UserError(f"{account.name} is the only operator. Make someone else an operator first.")


def _end_access(db: Database, account: Account) -> None:
    db.execute("update users set session_key = hex(randomblob(16)) where name = ?", (account.name,))
    db.execute("delete from tokens where user = ?", (account.name,))
