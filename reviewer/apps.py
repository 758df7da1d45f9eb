from django.apps import AppConfig


class ReviewerConfig(AppConfig):
    name = "reviewer"

    def ready(self) -> None:
        from knowledge import code_checks
        from reviewer.article_check import check_code

        code_checks.register(check_code)
