"""The lines of code that a patch changes, and which of them nothing ran."""
import difflib
import re
from pathlib import Path

from lib.workshop import Files

CODE = (".c", ".h", ".pyx", ".pxd")
NO_STATEMENT = re.compile(r"\s*(/[*/].*|\*([ /].*)?|#.*|[{}]|(} )?else( {)?|\w+:)?\s*")


def lines_of(files: Files, name: str) -> list[str]:
    content = files.get(name, "")
    return [] if isinstance(content, str) else content[0].decode(errors="replace").split("\n")


def changed_lines(old: Files, new: Files) -> dict[str, list[int]]:
    """By file, from 1. Where statements only went, the nearest one that is left stands for them."""
    changed = {}
    for name in sorted(name for name in new if name.endswith(CODE) and old.get(name) != new[name]):
        before, after, numbers = lines_of(old, name), lines_of(new, name), set()
        code = [at for at, line in enumerate(after) if not NO_STATEMENT.fullmatch(line)]
        for kind, start, end, first, last in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
            added = [at for at in code if first <= at < last] if kind != "equal" else []
            if kind != "equal" and not added and not all(map(NO_STATEMENT.fullmatch, before[start:end])):
                # The next one may lie past the end of the block.
                ends_block = after[last:] and after[last].strip().startswith("}")
                added = [at for at in code if at < first][-1:] if ends_block else [at for at in code if at >= last][:1]
            numbers |= {at + 1 for at in added}
        changed[name] = sorted(numbers)
    return changed


def read_counts(lcov: Path, tree: Path) -> dict[str, dict[int, int]]:
    """By file and line. A header may be listed under each name by which it is included."""
    counts: dict[str, dict[int, int]] = {}
    lines: dict[int, int] = {}
    for record in lcov.read_text(errors="replace").split("\n"):
        tag, _, value = record.partition(":")
        if tag == "SF":
            path = Path(value).resolve()
            lines = counts.setdefault(str(path.relative_to(tree)), {}) if path.is_relative_to(tree) else {}
        elif tag == "DA":
            line, count = map(int, value.split(",")[:2])
            lines[line] = lines.get(line, 0) + count
    return counts


def not_run(changed: dict[str, list[int]], counts: dict[str, dict[int, int]], new: Files) -> list[dict[str, object]]:
    """A declaration has no count, and so nothing to run. Nor has a header that only declares."""
    missed: list[dict[str, object]] = []
    for file, numbers in changed.items():
        text = lines_of(new, file)
        in_function = [number for number in numbers if file.endswith(".c") or text[number - 1].startswith("\t")
                       and re.search(r"\(|=|return", text[number - 1])]
        if file in counts:
            reason, numbers = "no program reached it", [number for number in numbers if counts[file].get(number) == 0]
        elif file.endswith((".pyx", ".pxd")):
            reason = "the lines of Cython are not measured"
        else:
            reason, numbers = "the harness does not build it", in_function
        missed += [{"file": file, "line": number, "text": text[number - 1].strip(), "reason": reason}
                   for number in numbers]
    return missed
