"""The site: settings, URLs, the Celery app and the command line. Importing it loads neither Django nor Celery."""
