"""Fixes: edits of upstream's source that hold none of its lines. docs/findings.md has the format.

An *edit* replaces some lines of a file. It finds them by a hash of those lines and their neighbours,
always in the original file, so any set of fixes can be applied together and in any order.
"""
import difflib
import hashlib
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from lib.common import EXIT_UNAVAILABLE, EXIT_USAGE, ROOT, Refusal, say

NEIGHBOURS = 3  # on each side; more where these occur twice
FURTHEST_MOVE = 30
PLACE = re.compile(r"at: ([0-9a-f]{12}) before=(\d+) drop=(\d+) after=(\d+)( +in \w+)? *")
KEPT = re.compile(r"=([ \t]*)(\d+) *")


@dataclass(frozen=True)
class Change:
    """An edit that has found its place: `lines` stand for the original's from `start` to `end`."""
    start: int
    end: int
    lines: tuple[str, ...]
    origin: str = field(default="", compare=False)


@dataclass
class Edit:
    origin: str  # "PATH:LINE" of its `at:`
    file: str
    digest: str
    before: int
    drop: int
    after: int
    lines: list[str] = field(default_factory=list)  # each with its mark, + or =

    @property
    def length(self) -> int:
        return self.before + self.drop + self.after


@dataclass
class Fix:
    subject: str = ""
    introduced: str = ""  # the commit that brought the defect, where blame would name another
    edits: list[Edit] = field(default_factory=list)


Changes = dict[str, list[Change]]  # by file


def split(data: bytes) -> list[str]:
    return data.decode(errors="surrogateescape").split("\n")


def joined(lines: list[str]) -> bytes:
    return "\n".join(lines).encode(errors="surrogateescape")


def digest_of(lines: list[str]) -> str:
    return hashlib.sha256(joined(lines)).hexdigest()[:12]


def checked_name(name: str, origin: str) -> str:
    if not name or name.startswith("/") or ".." in Path(name).parts:
        raise Refusal(EXIT_USAGE, f"{origin}: '{name}' is not a path inside the tree")
    return name


def read_fix(path: Path) -> Fix:
    fix, file = Fix(), ""
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").split("\n"), 1):
        origin, (key, _, value) = f"{path}:{number}", line.partition(": ")
        last = fix.edits[-1] if fix.edits and fix.edits[-1].file == file else None
        if last and line.startswith("+"):
            last.lines.append(line)
        elif last and (kept := KEPT.fullmatch(line)) and 1 <= int(kept[2]) <= last.length:
            last.lines.append(line)
        elif file and (place := PLACE.fullmatch(line)):
            fix.edits.append(Edit(origin, file, place[1], int(place[2]), int(place[3]), int(place[4])))
        elif key == "file":
            file = checked_name(value.strip(), origin)
        elif key in ("subject", "introduced"):
            setattr(fix, key, value.strip())
        elif line.strip() and not line.startswith("#"):
            raise Refusal(EXIT_USAGE, f"{origin}: not a line of a fix; scripts/record-fix writes these")
    if not fix.edits:
        raise Refusal(EXIT_USAGE, f"{path}: it has no edit")
    return fix


def places_of(digest: str, length: int, lines: list[str]) -> list[int]:
    return [at for at in range(len(lines) - length + 1) if digest_of(lines[at:at + length]) == digest]


def locate(edit: Edit, tree: Path) -> Change:
    lines = split((tree / edit.file).read_bytes()) if (tree / edit.file).is_file() else []
    places = places_of(edit.digest, edit.length, lines)
    if len(places) != 1:
        trouble = f"occur {len(places)} times" if places else "have changed"
        raise Refusal(EXIT_UNAVAILABLE, f"{edit.origin}: the lines that this edits {trouble} in {edit.file}")
    start = places[0] + edit.before

    def spelt(line: str) -> str:
        kept = KEPT.fullmatch(line)
        return kept[1] + lines[places[0] + int(kept[2]) - 1].lstrip() if kept else line[1:]

    return Change(start, start + edit.drop, tuple(map(spelt, edit.lines)), edit.origin)


def is_for(fix: Fix, tree: Path) -> bool:
    """The others are for another library, or for a provider that the tree lacks."""
    return any((tree / edit.file).is_file() for edit in fix.edits)


def changes_of(fix: Fix, tree: Path) -> Changes:
    changes: Changes = {}
    for edit in fix.edits:
        changes.setdefault(edit.file, []).append(locate(edit, tree))
    return changes


def differences(old: list[str], new: list[str], origin: str = "") -> list[Change]:
    return [Change(start, end, tuple(new[first:last]), origin)
            for kind, start, end, first, last in difflib.SequenceMatcher(None, old, new, False).get_opcodes()
            if kind != "equal"]


def changes_of_sed(scripts: list[Path], tree: Path) -> Changes:
    """In a sed script, each "# file: PATH" line says which file the commands after it are for."""
    commands: dict[str, str] = {}
    for script in scripts:
        parts = re.split(r"(?m)^# file: *(\S*).*\n", script.read_text("utf-8-sig", "surrogateescape"))
        for file, text in zip(parts[1::2], parts[2::2]):
            commands[file] = commands.get(checked_name(file, str(script)), "") + text + "\n"
    changes, origin = {}, ", ".join(map(str, scripts))
    for file in filter(lambda name: (tree / name).is_file(), commands):
        sed = subprocess.run(["sed", "-f", "-", tree / file], input=joined([commands[file]]), capture_output=True)
        if sed.returncode:
            raise Refusal(EXIT_USAGE, f"{origin}: for {file}: {sed.stderr.decode(errors='replace').strip()}")
        changes[file] = differences(split((tree / file).read_bytes()), split(sed.stdout), origin)
    return changes


def suggested() -> list[Path]:
    return sorted(ROOT.glob("reproducers/*/fix.*"))


def file_of(named: Path) -> Path:
    """Our own fixes were once sed scripts, and commands that name them so still work."""
    for path in (named, named / "fix.edit", named.with_suffix(".edit")):
        if path.exists() and not path.is_dir():
            return path
    raise Refusal(EXIT_USAGE, f"{named}: there is no such fix")


def gather(paths: list[Path], tree: Path, skip_unfit: bool) -> list[Changes]:
    sets = [changes_of_sed([path for path in paths if path.suffix != ".edit"], tree)]
    unfit = 0
    for fix in (read_fix(path) for path in paths if path.suffix == ".edit"):
        try:
            if is_for(fix, tree):
                sets.append(changes_of(fix, tree))
        except Refusal as refusal:
            say(refusal)
            unfit += 1
    if unfit and not skip_unfit:
        raise Refusal(EXIT_UNAVAILABLE, "nothing was written; --skip-unfit applies the rest")
    return sets


def apply(sets: list[Changes], tree: Path) -> dict[str, bytes]:
    """The new content of each file. A change that two fixes share, such as a helper, is made once."""
    contents = {}
    for file in {name for changes in sets for name in changes}:
        old, new, last = split((tree / file).read_bytes()), [], Change(0, 0, ())
        unique = dict.fromkeys(change for changes in sets for change in changes.get(file, []))
        for change in sorted(unique, key=lambda each: (each.start, each.end)):
            if change.start < last.end:
                raise Refusal(EXIT_UNAVAILABLE,
                              f"{change.origin} and {last.origin} both edit {file}:{change.start + 1}")
            new += old[last.end:change.start] + list(change.lines)
            last = change
        contents[file] = joined(new + old[last.end:])
    return contents


def diff(earlier: list[Changes], changes: Changes, tree: Path) -> bytes:
    """What `changes` do to a tree that has the `earlier` ones, as a unified diff."""
    before, after, text = apply(earlier, tree), apply(earlier + [changes], tree), b""
    for file in sorted(changes):
        with tempfile.NamedTemporaryFile() as old:
            old.write(before.get(file) or (tree / file).read_bytes())
            old.flush()
            text += subprocess.run(["diff", "-up", "--label", f"a/{file}", "--label", f"b/{file}", old.name, "-"],
                                   input=after[file], stdout=subprocess.PIPE).stdout
    return text


def function_around(lines: list[str], at: int) -> str:
    starts = (re.match(r"(?:(?=\w)|\s+c?p?def )[^(]*?(\w+)\(", line) for line in reversed(lines[:at]))
    return next((start[1] for start in starts if start), "")


def edit_text(old: list[str], change: Change, dropped: list[int]) -> str:
    """A line that has only moved, or changed its indentation, is named by its number in the edit's place."""
    near = sorted((at for at in dropped if abs(at - change.start) < FURTHEST_MOVE and re.search(r"\w", old[at])),
                  key=lambda at: (not change.start <= at < change.end, abs(at - change.start)))
    sources = [next((at for at in near if old[at].lstrip() == line.lstrip()), None) for line in change.lines]
    kept = [at for at in sources if at is not None]

    for width in range(NEIGHBOURS, len(old) + NEIGHBOURS + 1):
        first = min([max(change.start - width, 0)] + kept)
        end = max([min(change.end + width, len(old))] + [at + 1 for at in kept])
        if len(places_of(digest_of(old[first:end]), end - first, old)) == 1:
            break
    function = function_around(old, change.start)
    return (f"at: {digest_of(old[first:end])} before={change.start - first} drop={change.end - change.start}"
            f" after={end - change.end}{function and ' in ' + function}\n" +
            "".join(f"+{line}\n" if at is None else f"={line.removesuffix(line.lstrip())}{at - first + 1}\n"
                    for line, at in zip(change.lines, sources)))


def record(file: str, original: bytes, edited: bytes) -> str:
    old = split(original)
    changes = differences(old, split(edited))
    dropped = [at for change in changes for at in range(change.start, change.end)]
    return f"\nfile: {file}\n" + "".join(edit_text(old, change, dropped) for change in changes)
