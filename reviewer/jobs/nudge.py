import logging

from celery import current_app

logger = logging.getLogger(__name__)

TASK_NAME = "reviewer.review_next"


def nudge(task_name: str = TASK_NAME) -> bool:
    """Tells some worker that work is waiting. If the broker is down, a heartbeat nudges again later."""
    try:
        current_app.send_task(task_name, ignore_result=True)
    except Exception as error:  # kombu passes on whatever its transport raises.
        logger.warning("The broker is out of reach, and reviews wait until it is back: %s", error)
        return False
    return True
