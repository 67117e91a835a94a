"""A *workshop* is a build folder with its own copies of the two trees.

Only a file whose content changes is written, so the next build compiles no more than it must.
"""
import fcntl
import io
import os
import subprocess
import tarfile
from pathlib import Path

from lib.common import BUILD, EXIT_UNAVAILABLE, HOME, ROOT, Refusal, git, say

LIBRARIES = ("rdma-core", "libdrm")

# By path: a file's bytes and whether it is executable, or the text of a symbolic link.
Files = dict[str, tuple[bytes, bool] | str]


def own_tree(library: str) -> Path:
    """The one that the command was built from."""
    return (HOME / "source" / library).resolve()


def files_in(tree: Path) -> Files:
    """Less whatever git ignores, such as a build."""
    if (tree / ".git").exists():
        paths = [tree / name for name in git(tree, "ls-files", "-coz", "--exclude-standard").split("\0")]
    else:
        paths = list(tree.rglob("*"))
    return {str(path.relative_to(tree)): os.readlink(path) if path.is_symlink() else
            (path.read_bytes(), bool(path.stat().st_mode & 0o100))
            for path in paths if path.is_symlink() or path.is_file()}


def files_at(tree: Path, commit: str) -> Files:
    archive = subprocess.run(["git", "-C", tree, "archive", commit], stdout=subprocess.PIPE).stdout
    if not archive:
        raise Refusal(EXIT_UNAVAILABLE, f"cannot read {commit} in {tree}")
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {member.name: member.linkname if member.issym() else (content.read(), bool(member.mode & 0o100))
                for member in tar
                for content in [tar.extractfile(member) if member.isfile() else io.BytesIO()]
                if content and not member.isdir()}


class Workshop:
    def __init__(self, name: str = "edited") -> None:
        self.folder = BUILD / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "build.log"
        self.turn = open(self.folder / ".turn", "w")

    def take_turn(self) -> None:
        """Until the process ends."""
        fcntl.flock(self.turn, fcntl.LOCK_EX)

    def put(self, library: str, files: Files) -> None:
        copy = self.folder / library
        present = files_in(copy)
        for name in (name for name in present if present[name] != files.get(name)):
            (copy / name).unlink()
        for name, content in files.items():
            if present.get(name) == content:
                continue
            path = copy / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                path.symlink_to(content)
            else:
                path.write_bytes(content[0])
                path.chmod(0o755 if content[1] else 0o644)

    def put_alone(self, library: str, files: Files) -> None:
        """The other library is as the command has it."""
        for each in LIBRARIES:
            self.put(each, files if each == library else files_in(own_tree(each)))

    def build(self, *arguments: str) -> None:
        if not (self.folder / "build.ninja").exists():
            say(f"building in {self.folder}; the first time takes a few minutes")
        environment = os.environ | {"VERBSFUZZ_BUILD": str(self.folder),
                                    "VERBSFUZZ_RDMA_CORE": str(self.folder / "rdma-core"),
                                    "VERBSFUZZ_LIBDRM": str(self.folder / "libdrm")}
        if (HOME / ".clang").exists():
            environment.setdefault("VERBSFUZZ_CLANG", (HOME / ".clang").read_text().strip())
        with open(self.log, "w") as log:
            failed = subprocess.run([ROOT / "scripts/build", *arguments], env=environment, stdout=log,
                                    stderr=log).returncode
        if failed:
            errors = [line for line in self.log.read_text(errors="replace").split("\n") if "error" in line.lower()
                      and len(line) < 400 and not line.startswith("[")]
            raise Refusal(EXIT_UNAVAILABLE, "\n".join([f"the build failed; see {self.log}", *errors[:10]]))
