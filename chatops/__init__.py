"""Answers for bots: `POST /api/v1/ask/`, and a route for each chat platform."""
