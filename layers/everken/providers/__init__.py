"""Adapters for all that is not a store: embedding and chat models, sessions, and a deployed stack."""
