from celery import shared_task
from django.core.mail import send_mail
from django.utils import translation
from django.utils.translation import gettext as _

from kbsite.language import DJANGO_CODES
from kbsite.links import absolute_url
from knowledge.languages import content_language
from knowledge.models import Notification


@shared_task(ignore_result=True, autoretry_for=(OSError,), retry_backoff=30, max_retries=5)  # type: ignore[untyped-decorator]
def email_notification(notification_id: int) -> None:
    """Holds a title and a link, and none of the text: code and logs stay behind the sign-in."""
    notification = Notification.objects.filter(pk=notification_id, unread=True).first()
    if notification is None:
        return
    # Members have no stored language. That of the question is one that they read.
    language = content_language(notification.article.language)
    with translation.override(DJANGO_CODES[language]):
        sentence = " ".join(notification.sentence(language).split())
        footer = _("You get this because you asked, own or took part in this question on FirstApply.")
        body = f"{sentence}\n\n{absolute_url(notification.get_absolute_url())}\n\n{footer}\n"
    send_mail(f"[FirstApply] {sentence}", body, None, [notification.user.email])
