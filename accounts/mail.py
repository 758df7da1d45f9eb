"""The e-mails that carry a link. They are sent in the request, so that no such link passes through the broker."""

from __future__ import annotations

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from accounts.models import User

logger = logging.getLogger(__name__)


def send_invitation(address: str, link: str, sender: User) -> bool:
    text = _("%(name)s invites you to FirstApply. This link works once, for 7 days:") % {"name": sender.display_name}
    return _send(address, _("You are invited"), f"{text}\n\n{link}\n")


def send_reset(user: User, link: str) -> bool:
    text = _(
        "Choose a new password for %(name)s at this link. It works once, for a day. "
        "If you didn't ask for it, ignore this message."
    ) % {"name": user.username}
    return _send(user.email, _("Choose a new password"), f"{text}\n\n{link}\n")


def _send(address: str, subject: str, body: str) -> bool:
    if not (settings.EMAIL_ENABLED and address):
        return False
    try:
        send_mail(f"[FirstApply] {subject}", body, None, [address])
    except (OSError, ValueError) as error:
        logger.error("An e-mail was not sent: %s", error)
        return False
    return True
