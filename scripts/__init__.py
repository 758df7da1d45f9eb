"""Generators and checks for maintainers. They are not part of the installed package."""
