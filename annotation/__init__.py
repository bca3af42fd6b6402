"""Documents, spans and tokens, and everything that people do with them."""
