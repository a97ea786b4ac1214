"""Laying out the text of a marked-up document as paragraphs."""

PARAGRAPH = "\u2029"
LINE = "\u2028"


def lay_out(text: str) -> str:
    """Collapse white space as a browser does, keeping only the breaks marked by `PARAGRAPH` and `LINE`."""
    paragraphs = (
        "\n".join(" ".join(line.split()) for line in paragraph.split(LINE)).strip()
        for paragraph in text.split(PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs))
