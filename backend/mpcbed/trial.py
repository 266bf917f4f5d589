"""A trial: one combination with every parameter fixed."""

from collections.abc import Callable, Iterable

from pydantic import BaseModel, Field

from mpcbed.contract import (
    Combination,
    Connection,
    EngineForm,
    FileKind,
    Gates,
    SecurityModel,
    Selection,
)
from mpcbed.network import Network


class UserFile(BaseModel):
    name: str
    digest: str
    kind: FileKind = "circuit"


# Its released name.
CircuitFile = UserFile


class Choice(Selection):
    """A protocol, workload or transport, with its defaults filled in."""

    label: str | None = None
    title: str = Field(description="The label, or the name with the parameters that the spec set.")
    files: dict[str, UserFile] = Field(
        default={}, description="The file behind each parameter that names one."
    )

    def selection(self, locate: Callable[[UserFile], str]) -> Selection:
        """What an engine is told, given where its host keeps each file."""
        paths = {parameter: locate(file) for parameter, file in self.files.items()}
        return Selection(name=self.name, parameters=self.parameters | paths)


class NetworkChoice(Network):
    title: str = Field(description="The label, or the name with the parameters that the spec set.")


class Trial(BaseModel):
    number: int = Field(description="Its place in the experiment, from 1.")
    key: str = Field(description="The same for the same combination in any experiment.")
    engine: str
    engine_digest: str
    engine_form: EngineForm = Field(default="installed", description="Or the form of its upload.")
    protocol: Choice
    workload: Choice
    transport: Choice
    network: NetworkChoice
    connection: Connection
    parties: int
    security_model: SecurityModel | None = Field(description="None if the engine does not say.")
    encrypted: bool | None = Field(description="None if only its runs can tell.")
    needs_probe: bool = Field(default=False, description="Its transport or protocol needs a probe.")
    gates: Gates | None = Field(default=None, description="None if its workload is no circuit.")

    @property
    def title(self) -> str:
        axes = (self.protocol, self.workload, self.transport, self.network)
        words = [*(axis.title for axis in axes), self.connection, f"{self.parties} parties"]
        return " · ".join(words)

    @property
    def is_uploaded(self) -> bool:
        return self.engine_form != "installed"

    @property
    def files(self) -> list[UserFile]:
        choices = (self.protocol, self.workload, self.transport)
        return [file for choice in choices for file in choice.files.values()]

    def combination(self, locate: Callable[[UserFile], str]) -> Combination:
        return Combination(
            protocol=self.protocol.selection(locate),
            workload=self.workload.selection(locate),
            transport=self.transport.selection(locate),
            parties=self.parties,
        )


AXIS_TITLES: dict[str, Callable[[Trial], str]] = {
    "protocol": lambda trial: trial.protocol.title,
    "workload": lambda trial: trial.workload.title,
    "transport": lambda trial: trial.transport.title,
    "network": lambda trial: trial.network.title,
    "connection": lambda trial: trial.connection,
    "parties": lambda trial: str(trial.parties),
}


def by_network(trials: Iterable[Trial]) -> list[list[Trial]]:
    """The trials that share hosts, in the spec's order."""
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(trial.network.model_dump_json(), []).append(trial)
    return list(groups.values())
