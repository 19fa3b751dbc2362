import http.client
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support import SAMPLE, subrip, talk, write
from talkies import build_index


def get(site, path, **parameters):
    return httpx.get(f"{site}/api/{path}", params=parameters, trust_env=False, timeout=120)


def test_without_an_index_it_shows_the_sample_on_loopback(serve):
    with serve() as site:
        assert site.startswith("http://127.0.0.1:")
        assert get(site, "library").json()["size"] == 56


def test_an_update_shows_without_a_restart(serve, tmp_path):
    write(tmp_path / "films/a.srt", subrip(talk("sea", 40)))
    build_index(tmp_path / "films", tmp_path / "index")
    with serve("--index", tmp_path / "index") as site:
        assert get(site, "similar", id="a").json()["results"] == []
        assert len(get(site, "map").json()["points"]) == 1
        write(tmp_path / "films/b.srt", subrip(talk("farm", 40)))
        build_index(tmp_path / "films", tmp_path / "index")
        assert [result["id"] for result in get(site, "similar", id="a").json()["results"]] == ["b"]


@pytest.mark.parametrize(
    "path",
    [
        f"/api/work?id={SAMPLE}/subtitles/scene01.srt",
        "/static/../app.py",
        "/static/%2e%2e/app.py",
        "/static/..%2f..%2fsample/labels.csv",
    ],
)
def test_no_request_reaches_a_file(site, path):
    connection = http.client.HTTPConnection(site.removeprefix("http://"))  # it sends the path as typed
    connection.request("GET", path)
    assert connection.getresponse().status == 404
    connection.close()


@pytest.mark.parametrize("headers", [{"Host": "other.example"}, {"Sec-Fetch-Site": "cross-site"}])
def test_other_sites_are_refused(site, headers):
    assert httpx.get(f"{site}/api/library", headers=headers, trust_env=False).status_code == 403


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [(b"", 400, "empty"), (b"<html>no</html>", 400, "web page"), (b"a" * (8 * 2**20 + 1), 413, "limit of 8 MB")],
    ids=["empty", "page", "large"],
)
def test_a_bad_upload_is_told_why(site, content, status, message):
    response = httpx.put(f"{site}/api/upload?name=film.srt", content=content, trust_env=False)
    assert response.status_code == status
    assert message in response.json()["detail"]


def test_fifty_users_at_once_get_what_one_does(site):
    asked = [("similar", {"id": "scene01"}), ("work", {"id": "scene02"}), ("scenes", {"id": "scene03"}), ("map", {})]
    asked += [("compare", {"a": "scene01", "b": "odd"}), ("search", {"q": "a murder"}), ("titles", {"q": "the"})]

    def visit(_):
        with httpx.Client(base_url=f"{site}/api", trust_env=False, timeout=120, verify=False) as client:
            return [client.get(path, params=parameters).raise_for_status().json() for path, parameters in asked]

    with ThreadPoolExecutor(50) as users:
        assert list(users.map(visit, range(50))) == [visit(0)] * 50
