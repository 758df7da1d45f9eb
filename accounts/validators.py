from django.contrib.auth import password_validation
from django.utils.translation import gettext as _


class MinimumLengthValidator(password_validation.MinimumLengthValidator):
    def get_error_message(self) -> str:
        """Django 5.2 reworded its own, and its Chinese catalogue has only the old wording."""
        return _("This password is too short. Use at least %(count)d characters.") % {"count": self.min_length}
