from concurrent.futures import ThreadPoolExecutor


def test_simultaneous_edits_on_a_running_server_are_all_kept(server):
    lines = [f"line {number}" for number in range(6)]
    _, article = server.api("POST", "articles/", "editor", {"title": "At once", "answer": "\n".join(lines)})
    route = f"articles/{article['slug']}/"

    def shout(line):
        return server.api(
            "PATCH", route, "editor", {"answer": article["answer"].replace(line, line.upper()), "revision": 1}
        )

    with ThreadPoolExecutor(len(lines)) as pool:
        assert [status for status, _ in pool.map(shout, lines)] == [200] * len(lines)
    _, edited = server.api("GET", route, "editor")
    assert (edited["answer"], edited["revision"]) == (article["answer"].upper(), 1 + len(lines))
