"""The README and the manual: examples run, links lead somewhere, and figures agree."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from command_line import DEAL_FILES, ROOT, winnable

from winnable.version import VERSION

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
BESIDE_THE_README = [ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]


def text_of(page):
    return page.read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def prose(page):
    return re.sub(r"^```.*?^```", "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", ["../README.md", "python.md", "positions.md", "studies.md"])
def test_the_python_examples_give_what_they_show(name):
    source = "\n".join(blocks(ROOT / "docs" / name, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, tried > 1) == (0, True)


def test_the_readmes_commands_print_what_it_shows():
    console = "".join(blocks(README, "console"))
    shown = re.findall(r"^\$ winnable (.*)\n((?:[^$].*\n)*)", console, re.MULTILINE)
    assert shown
    for command, lines in shown:
        assert lines.replace("…\n", "") in winnable(*shlex.split(command)).out


def test_the_first_steps_print_what_they_show():
    """If they do not, run: make examples ARGS=docs/first-steps.md"""

    def without_costs(lines):
        return [re.sub(r"[\d,]+ nodes?", "", line) for line in lines if "CPU time" not in line]

    console = "".join(blocks(ROOT / "docs" / "first-steps.md", "console"))
    steps = re.findall(r"^\$ winnable (.*)\n((?:(?!\$ ).*\n)*)", console, re.MULTILINE)
    assert len(steps) == console.count("$ ") > 3
    for line, shown in steps:
        command, file, tail = re.fullmatch(r"(.*?)(?: > (\S+))?( \| tail -n 1)?", line).groups()
        printed = winnable(*shlex.split(command)).out
        if file:
            Path(file).write_text(printed, "utf-8")
        else:
            lines = printed.splitlines()[-1 if tail else 0 :]
            assert without_costs(lines) == without_costs(shown.splitlines())


def test_the_readmes_other_commands_run():
    shutil.copy(DEAL_FILES / "sequence.txt", "my-deal.txt")
    commands = re.findall(r"\| `winnable (.*)` \|", text_of(README))
    assert len(commands) > 5
    for command in commands:
        assert winnable(*shlex.split(command)).out
    for name in re.findall(r"--csv (\S+)", " ".join(commands)):
        assert len(Path(name).read_text().splitlines()) > 1


def test_the_readmes_rates_are_those_of_the_win_rate_page():
    table = [line for line in text_of(README).splitlines() if re.match(r"\|.*% \|", line)]
    rates = set(re.findall(r"[\d.–]+%(?! interval)", "".join(table)))
    page = set(re.findall(r"[\d.–]+%", text_of(ROOT / "docs" / "win-rates.md")))
    assert len(rates) > 10
    assert rates <= page


@pytest.mark.parametrize("page", PAGES + BESIDE_THE_README, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:] + BESIDE_THE_README]
    assert [path for path in paths if f"({path})" not in text_of(README)] == []


def test_the_changelog_and_the_citation_name_this_release():
    assert re.search("^## (.*)", text_of(ROOT / "CHANGELOG.md"), re.MULTILINE)[1] == VERSION
    assert f"\nversion: {VERSION}\n" in text_of(ROOT / "CITATION.cff")
