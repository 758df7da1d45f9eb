from django.apps import AppConfig


class TeamRulesConfig(AppConfig):
    name = "reviewer.team_rules"
