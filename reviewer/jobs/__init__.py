"""Running reviews in Celery workers, so that none is lost and none is recorded twice."""
