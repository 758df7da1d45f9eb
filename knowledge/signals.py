from django.dispatch import Signal

article_changed = Signal()
"""Sent with `article` after every revision, inside its transaction, so that an index never lags behind the text."""
