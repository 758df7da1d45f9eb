"""Backups that do not depend on the kind of database, and that later releases can open."""
