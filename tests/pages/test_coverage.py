from reviewer import services
from tests.pages.stops import CROWDED, EMPTY
from tests.support.reviews import CYCLE, run_queued_reviews
from tests.support.routes import Site, routes


def test_the_tour_stops_at_every_route_that_gives_a_page(reader, editor, admin, client_for):
    review = services.submit_paste(reader, CYCLE)
    run_queued_reviews()
    site, client = Site(reader, editor, admin, review), client_for(admin)
    toured = {stop.route for stop in EMPTY + CROWDED}
    replies = {
        name: client.get(site.url(name, parameters))
        for name, parameters, _ in routes()
        if name not in toured | {"schema"}  # The schema is slow to make.
    }
    assert [name for name, reply in replies.items() if is_page(reply)] == []
    assert is_page(client.get("/"))


def is_page(reply):
    return reply.status_code == 200 and not reply.streaming and reply.content.lstrip().startswith(b"<!doctype html>")
