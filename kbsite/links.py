from django.conf import settings


def absolute_url(path: str) -> str:
    """A link that works outside the site: in an API reply, a chat message or an e-mail."""
    return f"{settings.SITE_URL}{path}"
