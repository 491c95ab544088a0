"""An import-linter contract that goes by a module's name, which its own kinds cannot do."""

from importlinter import Contract, ContractCheck, fields, output


class NumbersDrawNothing(Contract):
    """A feature's module of numbers reaches neither Plotly nor a module that shows things."""

    container = fields.StringField()
    showing = fields.ListField(subfield=fields.StringField())  # how those modules' names end
    exempt = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        modules = graph.find_descendants(self.container)
        showing = {name for name in modules if name.endswith(tuple(self.showing))}
        numbers = {name for name in modules - showing if not name.startswith(tuple(self.exempt))}
        chains = [
            graph.find_shortest_chain(name, forbidden)
            for name in sorted(numbers)
            for forbidden in graph.find_upstream_modules(name) & {"plotly", *showing}
        ]
        return ContractCheck(kept=not chains, metadata={"chains": chains})

    def render_broken_contract(self, check):
        for chain in check.metadata["chains"]:
            output.print_error(" -> ".join(chain))
