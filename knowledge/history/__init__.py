"""Revisions: an article as one flat state, and the comparing, merging and saving of states."""
