"""From the cures that rules propose to patches. A cure counts only once the patched files have been reviewed again."""

from reviewer.patches.combining import Change, Patch, make_patch
from reviewer.patches.offers import check_cures, review_with_fixes

__all__ = ["Change", "Patch", "check_cures", "make_patch", "review_with_fixes"]
