from django.conf import settings
from django.utils.html import strip_tags

from accounts import audit
from accounts.models import Action

STORED = [
    (Action.ARTICLE_CHANGED, "r2 edited", "第 2 版 · 修改"),
    (Action.ARTICLE_CHANGED, "r3 status → published", "第 3 版 · 更改状态 → 已发布"),
    (Action.ROLE_CHANGED, "reader → editor", "读者 → 编辑者"),
    (Action.TOKEN_CREATED, "editor, read", "editor · 读取和搜索"),
    (Action.ARTICLE_CHANGED, "r4 renamed", "第 4 版 · renamed"),
    (Action.ARTICLE_CHANGED, "in another form", "in another form"),
    (Action.EMAIL_CHANGED, "admin@example.com", "admin@example.com"),
]


def test_stored_codes_are_shown_in_the_language_of_the_page(admin, client_for):
    for action, detail, _ in STORED:
        audit.record(admin, action, "subject", detail)
    client = client_for(admin)
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "zh-hans"
    lines = {line.strip() for line in strip_tags(client.get("/accounts/audit/").text).splitlines()}
    assert {words for _, _, words in STORED} <= lines
