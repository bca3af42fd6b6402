"""API tokens. Only their hashes are kept; being long and random, they need no slow hash."""

import hashlib
import secrets
from dataclasses import dataclass

from sqlite_utils import Database

from guidelines.errors import UserError
from workbench.store.database import now, transaction
from workbench.store.users import Account, account_named, account_of_session, checked_name

PREFIX = "mwb_"


@dataclass(frozen=True)
class Token:
    id: int
    user: str
    purpose: str
    created_at: str


def add_token(db: Database, user: str, purpose: str) -> str:
    token = PREFIX + secrets.token_urlsafe(32)
    with transaction(db):
        row = (account_named(db, user).name, checked_name(purpose, "A token's purpose"), _hashed(token), now())
        db.execute("insert into tokens (user, purpose, token_hash, created_at) values (?, ?, ?, ?)", row)
    return token


def list_tokens(db: Database, user: str | None = None) -> list[Token]:
    query = "select id, user, purpose, created_at from tokens where user = coalesce(?, user) order by id"
    return [Token(*row) for row in db.execute(query, (user,))]


def revoke_token(db: Database, number: int, user: str | None = None) -> None:
    """With a user, only one of theirs."""
    if number not in {token.id for token in list_tokens(db, user)}:
        raise UserError(f"There is no token {number}. It may have been revoked already.")
    db.execute("delete from tokens where id = ?", (number,))


def account_of_token(db: Database, token: str) -> Account | None:
    query = "select session_key from tokens join users on name = user where token_hash = ?"
    row = db.execute(query, (_hashed(token),)).fetchone()
    return account_of_session(db, row[0]) if row else None


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
