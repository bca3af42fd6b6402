"""Which role may do what. This table is the only place that says so, and what it leaves out is for operators."""

from workbench.roles import Role

VIEWER, CURATOR, OPERATOR = Role
READING = {"GET", "HEAD", "OPTIONS"}

OPEN_ENDPOINTS = {"auth.sign_in", "static", "bootstrap.static"}

# The least role that may read an area's pages, and the least that may change anything in it.
AREAS: dict[str, tuple[Role, Role | None]] = {
    "auth": (VIEWER, VIEWER),
    "profile": (VIEWER, VIEWER),
    "overview": (VIEWER, OPERATOR),
    "jobs": (CURATOR, OPERATOR),
    "records": (VIEWER, None),
    "plots": (VIEWER, None),
    "api": (VIEWER, None),
    "changes": (VIEWER, None),
    "entities": (VIEWER, None),
    "prediction": (VIEWER, CURATOR),
    "guidelines": (VIEWER, CURATOR),
    "models": (VIEWER, OPERATOR),
    "curation": (CURATOR, CURATOR),
    "synonyms": (VIEWER, CURATOR),
    "relevance": (VIEWER, CURATOR),
    "adjudication": (CURATOR, CURATOR),
    "agreement": (CURATOR, None),
    "rounds": (CURATOR, OPERATOR),
    "upload": (OPERATOR, OPERATOR),
    "accounts": (OPERATOR, OPERATOR),
}

# Endpoints that differ from their area.
ENDPOINTS: dict[str, Role] = {
    "curation.releases": VIEWER,
    "curation.release": VIEWER,
    "curation.download_release": VIEWER,
    "guidelines.edit": CURATOR,
    "guidelines.labels": CURATOR,
    "guidelines.review": CURATOR,
    "relevance.use": OPERATOR,
    "rounds.sync": CURATOR,
    "synonyms.train_embeddings": OPERATOR,
}

# A token is for scripts, and may be left lying in one: it gives no hold on accounts, and changes only through the API.
API_AREA = "api"
CLOSED_TO_TOKENS = {"auth", "profile", "accounts"}


def listed_role(endpoint: str, method: str) -> Role | None:
    reading, changing = AREAS.get(_area(endpoint), (None, None))
    return ENDPOINTS.get(endpoint) or (reading if method in READING else changing)


def needed_role(endpoint: str, method: str) -> Role:
    return listed_role(endpoint, method) or OPERATOR


def open_to_tokens(endpoint: str, method: str) -> bool:
    return _area(endpoint) == API_AREA or (method in READING and _area(endpoint) not in CLOSED_TO_TOKENS)


def _area(endpoint: str) -> str:
    return endpoint.partition(".")[0]
