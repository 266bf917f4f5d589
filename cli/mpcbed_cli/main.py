"""The commands and their options. Each imports its work late, so that all start quickly."""

import atexit
import gc
import math
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer
from pydantic import ValidationError

from mpcbed import __version__, binaries
from mpcbed.settings import Settings
from mpcbed.spec.errors import SpecError
from mpcbed.store.errors import NewerSchemaError
from mpcbed_cli.imports import lasting
from mpcbed_cli.output import CommandError, err

app = typer.Typer(
    help="A testbed for secure multi-party computation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_BAD_INPUT = 2
# The engine parses these commands itself.
_ENGINE_COMMANDS = {
    "circuit": "Inspect, evaluate or export a circuit.",
    "zone": "Inspect a DNS zone file.",
    "bench": "Measure garbling and evaluation on one core, with no network.",
}


class Level(StrEnum):
    RUNS = "runs"
    SUMMARY = "summary"
    PHASES = "phases"


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"
    LATEX = "latex"
    BUNDLE = "bundle"


_EXPORTS = {
    Format.CSV: "results.csv",
    Format.JSON: "results.json",
    Format.LATEX: "table.tex",
    Format.BUNDLE: "bundle.zip",
}

Data = Annotated[Path | None, typer.Option(help="The data folder.", file_okay=False)]
SpecFile = Annotated[Path, typer.Argument(help="A spec in YAML or JSON.", dir_okay=False)]
Id = Annotated[UUID, typer.Argument(metavar="ID")]
CsvFile = Annotated[Path | None, typer.Option(help="Write the CSV to this file.", dir_okay=False)]
CsvLevel = Annotated[Level, typer.Option(help="What a row of the CSV is.")]
Trials = Annotated[str | None, typer.Option(help="Only these, as in 1,4-6.")]
Wait = Annotated[
    bool, typer.Option("--wait", help="Follow it, and exit with 0 only if every run is ok.")
]
Preview = Annotated[
    bool, typer.Option("--preview", help="Print the estimated time and cost, and run nothing.")
]


def _settings(data: Path | None = None) -> Settings:
    return Settings() if data is None else Settings(data=data)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"mpcbed {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def up(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    data: Data = None,
) -> None:
    """Start the database, the broker, the API and a worker. Ctrl-C stops them."""
    with lasting():
        from mpcbed_cli.stack.up import run_stack

    run_stack(_settings(data), port)


@app.command()
def migrate() -> None:
    """Bring the schema of MPCBED_DATABASE_URL up to date."""
    from mpcbed_cli.stack.services import run_migrations

    run_migrations(_settings())


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Run only the API, on MPCBED_DATABASE_URL and MPCBED_REDIS_URL."""
    from mpcbed_cli.stack.services import run_api

    run_api(_settings(), host, port)


@app.command()
def worker(
    data: Data = None,
    check: Annotated[
        bool, typer.Option("--check", help="Start nothing; exit with 0 if this worker is alive.")
    ] = False,
) -> None:
    """Run only a worker and its reaper, on MPCBED_DATABASE_URL and MPCBED_REDIS_URL."""
    with lasting():
        from mpcbed_cli.stack.services import run_worker, worker_is_alive

    if check:
        raise typer.Exit(0 if worker_is_alive(_settings(data)) else 1)
    run_worker(_settings(data))


@app.command()
def token(data: Data = None) -> None:
    """Print the administrator's token, for signing in and for REST."""
    from mpcbed.tokens import installation_token

    print(installation_token(_settings(data)))


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file; it is a .tar.gz.", dir_okay=False)],
    data: Data = None,
) -> None:
    """Write the database and the data folder's files to one file. `up` may be running."""
    from mpcbed_cli.backup import back_up
    from mpcbed_cli.stack.services import stop_on_signals

    stop_on_signals()
    back_up(_settings(data), file)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.", exists=True, dir_okay=False)],
    data: Data = None,
    take_over: Annotated[
        bool,
        typer.Option(
            "--take-over",
            help="The original is gone: go on with its experiments, and destroy its VMs.",
        ),
    ] = False,
) -> None:
    """Load a backup into an empty data folder, and into MPCBED_DATABASE_URL if that is set."""
    from mpcbed_cli.restore import restore_backup
    from mpcbed_cli.stack.services import stop_on_signals

    stop_on_signals()
    restore_backup(_settings(data), file, take_over=take_over)


@app.command()
def doctor() -> None:
    """Say what works on this machine, and what to change."""
    from mpcbed_cli.doctor import examine

    raise typer.Exit(0 if examine() else 1)


@app.command()
def library() -> None:
    """Print the folder with the C transport library: mpcbed.h and libmpcbed.so."""
    print(binaries.C_LIBRARY)


@app.command()
def run(
    spec: SpecFile,
    csv: CsvFile = None,
    level: CsvLevel = Level.RUNS,
    out: Annotated[
        Path | None,
        typer.Option(help="Write the bundle, with logs and artifacts, here.", file_okay=False),
    ] = None,
    preview: Preview = False,
    engine: Annotated[
        list[Path] | None,
        typer.Option(help="A folder or an archive to use as an engine.", exists=True),
    ] = None,
) -> None:
    """Run a spec here, with no server. Exits with 0 only if every run is ok."""
    with lasting():
        from mpcbed_cli.local_run import run_spec

    passed = run_spec(spec, csv, level.value, out, preview=preview, engines=engine or ())
    raise typer.Exit(0 if passed else 1)


@app.command()
def submit(
    spec: SpecFile,
    wait: Wait = False,
    preview: Preview = False,
) -> None:
    """Send a spec and its files to the server, and print the experiment's id."""
    from mpcbed_cli.remote import submit_spec

    raise typer.Exit(0 if submit_spec(_settings(), spec, wait=wait, preview=preview) else 1)


@app.command("list")
def list_(
    words: Annotated[
        list[str] | None, typer.Argument(help="Words of the name, the note or an axis.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=500)] = 50,
) -> None:
    """Print the server's experiments, the newest first."""
    from mpcbed_cli.remote import list_experiments

    list_experiments(_settings(), " ".join(words or ()), limit)


@app.command()
def export(
    experiment: Id,
    csv: Annotated[
        Path | None, typer.Option("--output", "--csv", help="Write to this file.", dir_okay=False)
    ] = None,
    level: CsvLevel = Level.RUNS,
    kind: Annotated[Format, typer.Option("--format")] = Format.CSV,
    trials: Trials = None,
    measurement: Annotated[str | None, typer.Option(help="For latex; wall_ms unless set.")] = None,
    baseline: Annotated[
        str | None, typer.Option(help="For latex: a trial's number, or as in transport:tcp.")
    ] = None,
) -> None:
    """Print an experiment's results as CSV, JSON or a LaTeX table, or write its bundle."""
    from mpcbed_cli.remote import download

    if kind != Format.LATEX and (measurement or baseline):
        raise typer.BadParameter("--measurement and --baseline need --format latex")
    if kind == Format.BUNDLE and (trials or csv is None):
        raise typer.BadParameter("a bundle needs --output, and has every trial")
    query = {
        "level": level.value,
        "trials": trials,
        "measurement": measurement,
        "baseline": baseline,
    }
    download(_settings(), f"/experiments/{experiment}/{_EXPORTS[kind]}", query, csv)


@app.command()
def artifacts(
    experiment: Id,
    out: Annotated[
        Path | None, typer.Option(help="Download them to this folder.", file_okay=False)
    ] = None,
    trials: Trials = None,
) -> None:
    """List or download the files that an experiment's runs made."""
    from mpcbed_cli.remote_artifacts import fetch_artifacts

    fetch_artifacts(_settings(), experiment, trials, out)


@app.command("import")
def import_(
    bundle: Annotated[Path, typer.Argument(help="A zip, or a folder of run --out.")],
) -> None:
    """Load a bundle into the server, and print the experiment's id."""
    from mpcbed_cli.remote import import_bundle

    import_bundle(_settings(), bundle)


@app.command()
def compare(
    baseline: Annotated[str, typer.Argument(help="An id or a bundle, perhaps with :TRIALS.")],
    candidate: Annotated[str, typer.Argument(help="Likewise.")],
    fail_above: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            min=0,
            max=1e6,
            help="Exit with 1 if a candidate is significantly worse, by more than this.",
        ),
    ] = None,
    measurement: str = "wall_ms",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Set the trials of one experiment against the same ones of another."""
    from mpcbed_cli.comparing import compare_command

    if fail_above is not None and math.isnan(fail_above):
        raise typer.BadParameter("--fail-above must be a number")
    passed = compare_command(
        _settings(), (baseline, candidate), measurement, fail_above, as_json=as_json
    )
    raise typer.Exit(0 if passed else 1)


@app.command()
def cancel(experiment: Id) -> None:
    """Stop an experiment, and keep its finished runs."""
    from mpcbed_cli.remote import cancel_experiment

    cancel_experiment(_settings(), experiment)


@app.command()
def retry(experiment: Id, wait: Wait = False) -> None:
    """Make an experiment's failed and missing runs, and keep the rest."""
    from mpcbed_cli.remote import retry_experiment

    raise typer.Exit(0 if retry_experiment(_settings(), experiment, wait=wait) else 1)


deployments = typer.Typer(invoke_without_command=True)
app.add_typer(deployments, name="deployments")


@deployments.callback()
def list_deployments(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Destroyed ones too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    data: Data = None,
) -> None:
    """List the hosts that Terraform has made and not yet destroyed."""
    from mpcbed_cli.deployments import print_deployments

    context.obj = _settings(data)
    if context.invoked_subcommand is None:
        print_deployments(context.obj, with_destroyed=everything, as_json=as_json)


@deployments.command()
def destroy(context: typer.Context, deployment: Id) -> None:
    """Cancel the trials that use a deployment, destroy it, and wait until it is gone."""
    from mpcbed_cli.deployments import destroy_deployment

    destroy_deployment(context.obj, deployment)


@deployments.command()
def forget(context: typer.Context, deployment: Id) -> None:
    """Give up on one that cannot be destroyed, once you have removed it by other means."""
    from mpcbed_cli.deployments import forget_deployment

    forget_deployment(context.obj, deployment)


engines = typer.Typer(help="Upload, list and check engines of your own.", no_args_is_help=True)
app.add_typer(engines, name="engine")

EngineSource = Annotated[Path, typer.Argument(help="A folder, a zip or a tar.", exists=True)]


@engines.command("add")
def add_engine(source: EngineSource) -> None:
    """Upload an engine to the server, and print its NAME@DIGEST."""
    from mpcbed_cli import remote_engines

    remote_engines.add_engine(_settings(), source)


@engines.command("list")
def list_engines() -> None:
    """Print every version that you have uploaded, the newest first."""
    from mpcbed_cli import remote_engines

    remote_engines.list_engines(_settings())


@engines.command("remove")
def remove_engine(version: Annotated[str, typer.Argument(metavar="NAME@DIGEST")]) -> None:
    """Delete one version from the server. The results that it gave stay."""
    from mpcbed_cli import remote_engines

    remote_engines.remove_engine(_settings(), version)


@engines.command("check")
def check_engine(source: EngineSource) -> None:
    """Test an engine here, with no server, against the contract and in short runs."""
    from mpcbed_cli import engine_check

    raise typer.Exit(0 if engine_check.check_engine(_settings(), source) else 1)


for _name, _help in _ENGINE_COMMANDS.items():
    app.command(_name, help=_help)(lambda: None)


def main() -> None:
    # Or Python would spend a fifth of a short command on collecting its modules at the end.
    atexit.register(gc.freeze)
    try:
        if sys.argv[1:2] and sys.argv[1] in _ENGINE_COMMANDS:
            os.execv(binaries.ENGINE, ["mpcbed", *sys.argv[1:]])
        app(prog_name="mpcbed")
    except SpecError as error:
        err.print(f"mpcbed: {error}")
        sys.exit(_BAD_INPUT)
    except (CommandError, NewerSchemaError, OSError) as error:
        err.print(f"mpcbed: {error}")
        sys.exit(1)
    except ValidationError as error:
        if error.title != Settings.__name__:
            raise
        for item in error.errors():
            err.print(f"mpcbed: MPCBED_{str(item['loc'][0]).upper()}: {item['msg']}")
        sys.exit(_BAD_INPUT)
