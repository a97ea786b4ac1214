import bz2
import gzip
import io
import lzma
import zipfile

import docx
import pytest
from conftest import prose, texts
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from fpdf import FPDF
from PIL import Image

import tropelens
from tropelens import TropelensError
from tropelens.corpus.inputs import read_path
from tropelens.readers import packing, plain
from tropelens.readers.base import ReadOptions

CAFE = "The café’s naïve plan collapsed.\r\nIt cost £5."
WORD_XML = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def pdf(*pages):
    document = FPDF()
    document.set_font("Helvetica")
    for lines in pages:
        document.add_page()
        if not lines:
            document.image(Image.new("L", (20, 20)), w=150)
        for line in lines:
            document.cell(text=line, new_x="LMARGIN", new_y="NEXT")
    return document


@pytest.mark.parametrize("text", [CAFE, "café", "£5", "Plain.", "A charset=koi8-r note — “so”…"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_give_the_same_text(folder, text, encoding):
    (folder / "a.txt").write_bytes(text.encode(encoding))
    assert texts("a.txt") == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "text", ["plain " * 50_000 + CAFE, "é’" * 150_000 + "a", "a" + "é’" * 150_000], ids=len
)
def test_the_encoding_of_a_long_file_is_found(folder, text, encoding):
    (folder / "a.txt").write_bytes(text.encode(encoding))
    assert texts("a.txt") == [text]


def test_stray_bytes_do_not_stop_a_text(folder):
    (folder / "a.txt").write_bytes(b"Our nation\xa1\xa6s hope \xa1X it faded\xa1K " * 300)
    assert texts("a.txt")[0].count("faded") == 300


def test_mixed_encodings_are_named_and_can_be_forced(folder):
    (folder / "a.txt").write_bytes("It’s a caf".encode() + b"\xe9.")
    with pytest.raises(TropelensError, match="mixes UTF-8"):
        texts("a.txt")
    assert texts("a.txt", encoding="utf-8") == ["It’s a caf�."]


@pytest.mark.parametrize(("name", "packer"), [("a.txt.gz", gzip), ("A.TXT.BZ2", bz2), ("a.xz", lzma)])
def test_compressed_text(folder, name, packer):
    (folder / name).write_bytes(packer.compress(CAFE.encode()))
    assert texts(name) == [CAFE]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \r\n", "empty"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.txt", "No mark.".encode("utf-16-le"), "utf-16-le"),
        ("a.txt", b"%PDF-1.4", "a PDF"),
        ("a.txt.gz", gzip.compress(CAFE.encode())[:-9], "damaged"),
        ("a.zip", b"text", "damaged"),
        ("a.docx", zipped(a="text"), "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        ("a.xlsx", b"text", "damaged"),
        ("a.parquet", b"text", "damaged"),
        ("a.pdf", b"%PDF-1.4 text", "damaged"),
        ("a.pdf", bytes(pdf([]).output()), "OCR"),
        ("a.doc", b"text", "save it as DOCX"),
        ("a.xml", b"<feed><title>Hope</title></feed>", "not TEI"),
        ("a.conllu", b"# text = a\n1 a a", "line 2"),
        ("a.gz.gz.gz.gz.gz", gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "levels deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_with_the_cause(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(TropelensError, match=f"^{name}: .*{cause}"):
        texts(name)


@pytest.mark.parametrize("name", ["a.txt.gz", "a.zip"])
def test_unpacking_has_a_limit(folder, monkeypatch, name):
    monkeypatch.setattr(packing, "MOST_BYTES", 1000)
    text = b"a " * 2**21
    (folder / name).write_bytes(zipped(a=text) if name == "a.zip" else gzip.compress(text))
    with pytest.raises(TropelensError, match="unpacks to more than"):
        texts(name)


def test_folders_and_archives_go_on_past_a_bad_file(folder):
    (folder / "in/sub").mkdir(parents=True)
    members = {"z.txt": "Zipped.", "bad.pdf": "no", "__MACOSX/._z.txt": "\0", "in.zip": zipped(deep="Deep.")}
    files = {
        "b.TXT": b"Bee.",
        "sub/a.md": b"*Ay.*",
        "c.zip": zipped(**members),
        "~$x.docx": b"",
        "p.png": b"\0",
    }
    for name, content in files.items():
        (folder / "in" / name).write_bytes(content)
    (folder / "in/sub/loop").symlink_to(folder / "in")
    errors = []
    assert [(source.name, source.text) for source in tropelens.read("in", on_error=errors.append)] == [
        ("in/b.TXT", "Bee."),
        ("in/c.zip/in.zip/deep", "Deep."),
        ("in/c.zip/z.txt", "Zipped."),
        ("in/sub/a.md", "Ay."),
    ]
    assert [str(error).split(":")[0] for error in errors] == ["in/c.zip/bad.pdf"]


@pytest.mark.parametrize("paragraph_break", ["\n\n", "\r\n\r\n", "\n"])
def test_a_long_text_in_parts_gives_the_same_sentences(detector, folder, monkeypatch, paragraph_break):
    monkeypatch.setattr(plain, "PART_CHARACTERS", 700)
    text = prose(40).replace("\n\n", f" It was finished.{paragraph_break}")
    (folder / "a.txt").write_bytes(text.encode())
    parts = list(read_path(folder / "a.txt", ReadOptions(in_parts=True)))
    assert len(parts) > 3
    assert [s for _, sentences in detector.stream(parts) for s in sentences] == detector.scan(text).sentences


def test_html_gives_only_its_prose(folder):
    (folder / "a.html").write_text(
        "<title>Tab</title><style>p{}</style><nav>Home</nav><h1>Debt</h1><p>It is <b>strang</b>ling\n us &amp; "
        "<code>you</code>.<script>hide()</script><pre>x = 1</pre><ul><li>One<li>Two<br>lines</ul><!-- no -->"
    )
    assert texts("a.html") == ["Debt\n\nIt is strangling us & you.\n\nOne\n\nTwo\nlines"]


def test_markdown_gives_only_its_prose(folder):
    (folder / "a.md").write_text(
        "---\ntitle: x\n---\n# Debt\n\nIt is **strangling**\n[us](https://example.org).[^1]\n\n```\nx = 1\n```\n\n"
        "| Hope | Fear |\n|---|---|\n| faded | grew |\n\n[^1]: Slowly.\n"
    )
    assert texts("a.md") == ["Debt\n\nIt is strangling us.\n\nHope\n\nFear\n\nfaded\n\ngrew\n\nSlowly."]


def test_docx_with_table_tracked_changes_and_footnote(folder):
    document = docx.Document()
    paragraph = document.add_paragraph("Debt is strang")
    for change in (
        f"<w:ins {WORD_XML}><w:r><w:t>ling us.</w:t></w:r></w:ins>",
        f"<w:del {WORD_XML}><w:r><w:delText>gone</w:delText></w:r></w:del>",
    ):
        paragraph._p.append(parse_xml(change))
    row = document.add_table(1, 2).rows[0]
    row.cells[0].merge(row.cells[1]).text = "Hope faded."
    document.add_paragraph("Fear grew.")
    note = f"<w:footnotes {WORD_XML}><w:footnote><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote></w:footnotes>"
    part = Part(
        PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, note.encode(), document.part.package
    )
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save("a.docx")
    assert texts("a.docx") == ["Debt is strangling us.\n\nHope faded.\n\nFear grew.\n\nA note."]


def test_pdf_lines_hyphens_and_running_heads(detector, folder):
    pages = [
        ["Annual report", "The debt of the town is slowly stran-", "gling all of its shops and its well-", "known market, and the", "1"],
        ["Annual report", "council has no plan to stop it.", "2"],
        ["Annual report", "Hope faded.", "3"],
    ]  # fmt: skip
    pdf(*pages).output("a.pdf")
    [source] = tropelens.read("a.pdf")
    assert [" ".join(sentence.text.split()) for sentence in detector.scan(source).sentences] == [
        "The debt of the town is slowly strangling all of its shops and its well-known market, "
        "and the council has no plan to stop it.",
        "Hope faded.",
    ]


def test_an_encrypted_pdf_is_named(folder):
    document = pdf(["Secret"])
    document.set_encryption("owner", "user")
    document.output("a.pdf")
    with pytest.raises(TropelensError, match="encrypted"):
        texts("a.pdf")


def test_tei(folder):
    (folder / "a.xml").write_text(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>Header</p></teiHeader><text><body>'
        '<p>Debt<note>A note.</note> is stran-\n<lb break="no"/>gling <choice><sic>su</sic><corr>us</corr></choice>.</p>'
        "<s><w>Hope</w><w><seg>faded</seg></w></s><lg><l>Fear grew,</l><l>and grew.</l></lg></body></text></TEI>"
    )
    assert texts("a.xml") == ["Debt is strangling us.\n\nHope faded\n\nFear grew,\nand grew.\n\nA note."]


def test_tei_cannot_pull_in_another_file(folder):
    (folder / "private.txt").write_text("private")
    (folder / "a.xml").write_text(
        '<!DOCTYPE TEI [<!ENTITY x SYSTEM "private.txt">]><TEI><text><body><p>&x;</p></body></text></TEI>'
    )
    with pytest.raises(TropelensError):
        texts("a.xml")
