import unicodedata
import zipfile

import pytest
from talkies import UnreadableError, read_file

FILLER = "<p>" + "The tide went out over the flats. " * 60 + "</p>"
STORY = {"She left the harbour at dawn.", "The tide went out over the flats."}
PLAIN = "<p>She left the harbour at dawn.</p>"


def epub(path, pages, urls=None, guide="", package="a.opf", locked=None):
    """`pages` has each file's name and body; `urls`, how the package spells a name."""
    urls = urls or {}
    items = "".join(f'<item id="p{i}" href="{urls.get(name, name)}"/>' for i, name in enumerate(pages))
    spine = "".join(f'<itemref idref="p{i}"/>' for i in range(len(pages)))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("META-INF/container.xml", f'<c><rootfile full-path="{urls.get(package, package)}"/></c>')
        archive.writestr(package, f"<package>{items}{spine}<guide>{guide}</guide></package>")
        if locked:
            archive.writestr("META-INF/encryption.xml", f'<e><CipherReference URI="{locked}"/></e>')
        for name, body in pages.items():
            archive.writestr(name, f"<html><head><title>Flats</title></head><body>{body}</body></html>")
    return path


def chapters(opening=PLAIN):
    return {f"c{n}.html": f"<h2>Chapter {n}</h2>{opening}{FILLER}" for n in (1, 2, 3)}


def assert_only_the_story(path):
    document = read_file(path)
    assert set(document.units) == STORY
    assert document.chapter_titles == ["Chapter 1", "Chapter 2", "Chapter 3"]


@pytest.mark.parametrize(
    "mark",
    [
        '<a epub:type="noteref" href="n.html#n1">1</a>',
        '<a role="doc-noteref" href="#n1">[a]</a>',
        '<sup><a href="n.html#n1">12</a></sup>',
        '<a href="n.html#n1"><sup>b</sup></a>',
        '<sup>[<a href="#n1">1</a>]</sup>',
        '<a class="fnanchor" href="#n1">[3]</a>',
        '<a href="#n1">*</a>',
        '<a href="#n1">7</a>',
        "<sup>2</sup>",
        '<span epub:type="pagebreak">209</span>',
        '<span role="doc-pagebreak" title="9"/>',
        '<span class="pagenum"><a id="Page_4"/>[Pg xiv]</span>',
        '<span hidden="">Page 4 of 90</span>',
        "&#173;",
    ],
)
def test_marks_and_page_numbers_leave_words_whole(tmp_path, mark):
    opening = f"<p>She left the har{mark}bour at dawn.{mark}</p>"
    assert_only_the_story(epub(tmp_path / "a.epub", chapters(opening)))


def test_page_numbers_do_not_become_chapters(tmp_path):
    body = "".join(f'<div><span epub:type="pagebreak">{n}</span></div>{FILLER}' for n in range(1, 7))
    assert read_file(epub(tmp_path / "a.epub", {"c.html": body})).chapters == []


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('The <a epub:type="annoref" href="#n1">Emperor</a> came.', "The Emperor came."),
        ('The <a epub:type="noteref" href="#n1">Emperor</a> came.', "The Emperor came."),
        ('<span epub:type="pagebreak">The Emperor came.</span>', "The Emperor came."),
        ('See chapter <a href="c2.html#top">2</a> again.', "See chapter 2 again."),
        ("On the 1<sup>st</sup>, M<sup>lle</sup> had 9 m<sup>2</sup>.", "On the 1st, Mlle had 9 m2."),
        ('<span class="footnote">It was never closed.', "It was never closed."),
    ],
)
def test_prose_that_is_marked_up_like_a_mark_stays(tmp_path, markup, text):
    assert read_file(epub(tmp_path / "a.epub", {"c.html": f"<p>{markup}</p>"})).units == [text]


@pytest.mark.parametrize(
    "note",
    [
        '<aside epub:type="footnote"><p>A port.</p></aside>',
        '<section role="doc-endnotes"><h2>Notes</h2><ol><li>A port.</li></ol></section>',
        '<div class="footnote"><p>A port.</p></div>',
        '<p id="n1">1. A port.</p>',
        '<p><a id="n1" href="c1.html#r1">[1]</a> A port.</p>',
    ],
)
def test_notes_are_left_out(tmp_path, note):
    opening = '<p id="r1">She left the harbour<a href="n.html#n1"><sup>1</sup></a> at dawn.</p>'
    assert_only_the_story(epub(tmp_path / "a.epub", chapters(opening) | {"n.html": note}))


@pytest.mark.parametrize(
    ("name", "body", "guide"),
    [
        ("x.html", '<section epub:type="imprint"><p>Made by Gull Books.</p></section>', ""),
        ("x.html", '<section role="doc-colophon"><p>Set in Caslon.</p></section>', ""),
        ("x.html", "<p>Gull Books</p><p>Copyright © 1999 Ann Lee</p><p>Printed in Hull.</p>", ""),
        ("x.html", "<p>Made by Gull Books.</p>", '<reference type="copyright-page" href="x.html"/>'),
        ("09_licence.xhtml", "<p>You may copy this work. </p>" * 400, ""),
    ],
)
def test_the_publishers_pages_are_left_out(tmp_path, name, body, guide):
    assert_only_the_story(epub(tmp_path / "a.epub", {name: body} | chapters(), guide=guide))
    assert_only_the_story(epub(tmp_path / "a.epub", chapters() | {name: body}, guide=guide))


def test_a_story_that_shares_its_file_with_the_imprint_stays(tmp_path):
    pages = {"all.html": f"<p>All rights reserved.</p>{PLAIN}"}
    path = epub(tmp_path / "a.epub", pages, guide='<reference type="title-page" href="all.html"/>')
    assert "She left the harbour at dawn." in read_file(path).units


def test_a_title_grouped_with_its_number_is_not_prose(tmp_path):
    pages = {f"c{n}.html": f"<hgroup><h2>{n}</h2><p>Come away!</p></hgroup>{FILLER}" for n in (1, 2)}
    assert read_file(epub(tmp_path / "a.epub", pages)).chapter_titles == ["1 Come away!", "2 Come away!"]


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("my page.html", "my%20page.html"),
        ("my%20page.html", "my%20page.html"),
        ("100%.html", "100%25.html"),
        ("été.html", "%C3%A9t%C3%A9.html"),
        (unicodedata.normalize("NFD", "été.html"), "%C3%A9t%C3%A9.html"),
        ("Page.html", "./page.html#top"),
    ],
)
def test_paths_are_urls(tmp_path, name, url):
    urls = {name: url, "my book.opf": "my%20book.opf"}
    assert read_file(epub(tmp_path / "a.epub", {name: FILLER + PLAIN}, urls, package="my book.opf")).units[-1] in STORY
    with pytest.raises(UnreadableError, match="DRM"):
        read_file(epub(tmp_path / "a.epub", {name: PLAIN}, urls, locked=url))


def test_a_missing_page_is_named(tmp_path):
    with pytest.raises(UnreadableError, match=r"lacks its file 'gone\.html'"):
        read_file(epub(tmp_path / "a.epub", {"c.html": PLAIN}, {"c.html": "gone.html"}))
