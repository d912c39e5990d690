"""The role {homework}`4 5`: a link to an assignment of those chapters' numbered exercises."""

from docutils import nodes
from sphinx.util.docutils import SphinxRole

from ..assignments import links
from ..exercises.registry import CHAPTERS
from ..words import catalogue


class Homework(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        words, numbers = catalogue("site")["homework"], self.text.split()
        ids = [exercise.id for number in numbers for exercise in CHAPTERS[int(number)]]
        title = ", ".join(words["title"].format(number=number) for number in numbers)
        code = links.write(links.Content(bytes(links.SALT), ids, title))
        label = words["link"].format(count=len(ids))
        return [nodes.raw("", f'<a href="assignment.html?a={code}">{label}</a>', format="html")], []
