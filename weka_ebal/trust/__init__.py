"""How far labels can be trusted, and which rows to ask about."""
