"""Sections and captions, for files that do not mark them."""

from collections.abc import Iterable
from dataclasses import replace

from screening.documents.document import Block
from screening.documents.limits import LONGEST_SECTION
from screening.documents.typography import FIGURE_CAPTION, MAIN_HEADING, TABLE_CAPTION

SHORTEST_BROKEN = 30


def outlined(blocks: Iterable[Block]) -> tuple[Block, ...]:
    done: list[Block] = []
    path: list[str] = []
    for block in blocks:
        if done and _runs_on(done[-1], block):
            done[-1] = replace(done[-1], text=f"{done[-1].text} {block.text}")
            continue
        if block.kind == "table":
            block = replace(block, text=_take_caption(done))
        elif FIGURE_CAPTION.match(block.text):
            block = replace(block, kind="figure")
        heading = block.kind == "heading" and not TABLE_CAPTION.match(block.text)
        if heading:
            path = [] if MAIN_HEADING.fullmatch(block.text) else [name for name in path if MAIN_HEADING.fullmatch(name)]
        done.append(replace(block, section=" / ".join(path)))
        if heading:
            path.append(block.text[:LONGEST_SECTION])
    return tuple(done)


def _runs_on(before: Block, block: Block) -> bool:
    """A PDF's sentence, broken by the end of a column or a page."""
    broken = before.kind == block.kind == "paragraph" and block.page and not before.text.endswith((".", "?", "!"))
    return bool(broken) and len(before.text) > SHORTEST_BROKEN and not block.text[0].isupper()


def _take_caption(before: list[Block]) -> str:
    """The label may have a line of its own."""
    for back in (1, 2):
        last = before[-back:]
        if last and TABLE_CAPTION.match(last[0].text) and all(block.kind != "table" for block in last):
            del before[-back:]
            return " ".join(block.text for block in last)
    return ""
