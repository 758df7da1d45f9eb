"""Rules that a team writes as data. docs/team-rules.md has the format."""

from reviewer.rules.team.loading import MAX_CHARACTERS, parse_team_rule

__all__ = ["MAX_CHARACTERS", "parse_team_rule"]
