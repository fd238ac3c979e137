"""Copies of the working tree, as git would give them to other people."""

from programs import ROOT, output


def check_out(folder, *settings):
    """A copy in `folder`, made with these settings of git's. The repository is only read."""
    git = ["git", f"--git-dir={folder}.git", *(word for each in settings for word in ("-c", each))]
    folder.mkdir()
    output(*git, f"--work-tree={ROOT}", "init", "--quiet")
    output(*git, f"--work-tree={ROOT}", "add", "--all")
    output(*git, f"--work-tree={folder}", "checkout-index", "--all")
    return folder


def awkward_copy(folder):
    """A copy that only its owner can read, as under umask 077, and with Windows line ends."""
    for path in check_out(folder).rglob("*"):
        path.chmod(path.stat().st_mode & 0o700)
        if path.is_file() and b"\0" not in (content := path.read_bytes()):
            path.write_bytes(content.replace(b"\n", b"\r\n"))
    return folder
