"""What the scripts in Python share. Their exit statuses are the command's."""
import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, NoReturn

EXIT_FINDING, EXIT_USAGE, EXIT_UNAVAILABLE = 1, 2, 3

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VERBSFUZZ_BUILD") or ROOT / "build").resolve()
# Where the command is. An installation's is not the folder in which it may build.
HOME = Path(os.environ.get("VERBSFUZZ_HOME") or BUILD).resolve()


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def say(message: object) -> None:
    print(f"verbsfuzz: {message}", file=sys.stderr, flush=True)


def plural(count: int, noun: str, ending: str = "s") -> str:
    return f"{count} {noun}{'' if count == 1 else ending}"


def library_of(tree: Path) -> str:
    for library, file in (("rdma-core", "libibverbs/verbs.h"), ("libdrm", "xf86drm.c")):
        if (tree / file).is_file():
            return library
    raise Refusal(EXIT_USAGE, f"{tree} is not a tree of rdma-core or libdrm")


def git(tree: Path, *arguments: object) -> str:
    done = subprocess.run(["git", "-C", tree, *map(str, arguments)], capture_output=True, text=True,
                          errors="surrogateescape")
    if done.returncode:
        raise Refusal(EXIT_USAGE, f"git {arguments[0]} in {tree}: {done.stderr.strip()}")
    return done.stdout


def has_history(tree: Path) -> bool:
    return (tree / ".git").exists()


def ask(build: Path, *arguments: object) -> Any:
    """The JSON that the command of `build` prints."""
    done = subprocess.run([build / "bin/verbsfuzz", *map(str, arguments[:1]), "--json", *map(str, arguments[1:])],
                          capture_output=True, text=True, errors="replace")
    if not done.stdout:
        raise Refusal(max(done.returncode, EXIT_USAGE), done.stderr.strip().removeprefix("verbsfuzz: "))
    return json.loads(done.stdout)


def print_result(result: dict[str, Any], as_json: bool, lines: list[str]) -> None:
    text = json.dumps(result, indent=2) if as_json else "\n".join(lines)
    print("".join(letter if letter.isprintable() or letter in "\n\t" else "?" for letter in text))


def commit_of(tree: Path, revision: str) -> str:
    if not has_history(tree):
        raise Refusal(EXIT_USAGE, f"{tree} is not the top of a git tree")
    try:
        return git(tree, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except Refusal:
        raise Refusal(EXIT_USAGE, f"{tree} has no commit '{revision}'") from None


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"it takes a whole number from 1, not '{text}'")
    return int(text)


def run_main(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except Refusal as refusal:
        say(refusal)
        sys.exit(refusal.status)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}")
        sys.exit(EXIT_UNAVAILABLE)
    except KeyboardInterrupt:
        sys.exit(EXIT_UNAVAILABLE)
