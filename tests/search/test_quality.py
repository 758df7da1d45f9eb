import pytest

from knowledge.builtin import load_library
from knowledge.search import find
from tests.support.search_quality import judge, labelled

LEAST = {"error": 0.95, "en": 0.85, "zh": 0.85, "off-topic": 0.88, "uncovered": 0.9}
TOPICS = {
    "插件框架里怎样让依赖方等到资源就绪": "provider-create-no-wait",
    "Plugin Framework 创建后能否跳过某个字段的检查": "provider-overwrites-config",
    "跨云依赖，首次 apply 失败、二次成功": "azure-dynamic-ip-read",
    "Cloud-Init 用实例公网 DNS 出现循环依赖": "aws-user-data-cycle",
    "引用 GCP 自动创建的网络端点组": "gcp-neg-not-ready",
}


@pytest.mark.django_db
def test_the_built_in_articles_are_found():
    """One test, because loading the library takes most of its time."""
    load_library()
    unanswerable = [query for query in labelled("queries-tuning") if "rule" not in query]
    for kind, (total, wrong) in judge(labelled("queries") + unanswerable).items():
        assert total - len(wrong) >= LEAST[kind] * total, (kind, wrong)
    assert {query: find.search(query).hits[0].slug for query in TOPICS} == TOPICS
