"""The `shelf-workshop` command. Each subcommand imports its own needs, so `--help` is quick."""

import gc
import json
import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer


def _version() -> str:
    """Read the version from its file, since importing it would load the whole core."""
    core = find_spec("elicitation_core")
    assert core and core.origin
    return str(runpy.run_path(str(Path(core.origin).with_name("version.py")))["__version__"])


cli = typer.Typer(
    help=f"Facilitated expert-elicitation workshops (version {_version()}).",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
DataDir = Annotated[
    Path,
    typer.Option(
        envvar="SHELF_WORKSHOP_DATA_DIR", help="The folder in which workshops are stored."
    ),
]


@contextmanager
def _refusals() -> Iterator[None]:
    """Print a refusal of input as a message, without a traceback."""
    from elicitation_core import InputError

    try:
        yield
    except InputError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@contextmanager
def _loading() -> Iterator[None]:
    """Keep the modules that are imported within out of garbage collection.

    They last as long as the process, and searching them would pause it for a tenth of a second.
    """
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


@cli.command("demo", help="Start the app with example workshops and fictional experts.")
@cli.command("serve", help="Start the app.")
def serve(
    context: typer.Context,
    *,
    data_dir: DataDir = Path("sessions"),
    host: Annotated[
        str, typer.Option(envvar="SHELF_WORKSHOP_HOST", help="The address to listen on.")
    ] = "127.0.0.1",
    # Container platforms set PORT. Kubernetes would put a URL in SHELF_WORKSHOP_PORT.
    port: Annotated[
        int, typer.Option(envvar="PORT", min=1, max=65535, help="The port to listen on.")
    ] = 8501,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="SHELF_WORKSHOP_PUBLIC_URL",
            help="The address at which experts reach the app. Their links begin with it.",
        ),
    ] = None,
    browser: Annotated[
        bool, typer.Option(envvar="SHELF_WORKSHOP_BROWSER", help="Open the host's page.")
    ] = True,
    allow_http: Annotated[
        bool,
        typer.Option(
            "--allow-http",
            envvar="SHELF_WORKSHOP_ALLOW_HTTP",
            help="Let other machines connect without HTTPS.",
        ),
    ] = False,
) -> None:
    """Start the web server, with demonstration workshops if it was called as `demo`."""
    with _loading():
        # The core would load these at first use, while someone waits for a page.
        import pandas  # noqa: F401
        import scipy.stats  # noqa: F401

        from shelf_workshop.web import server

    with _refusals():
        url = server.base_url(host, port, public_url, allow_http)
        server.run(data_dir, host, port, url, browser, with_demo=context.info_name == "demo")


@cli.command("host-link")
def print_host_link(data_dir: DataDir = Path("sessions")) -> None:
    """Print the host's private link."""
    from shelf_workshop.workshop.service.store import host_link

    with _refusals():
        typer.echo(host_link(data_dir))


@cli.command()
def report(
    session: Annotated[Path, typer.Argument(help="A session.json, backup or workshop folder.")],
    *,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            help="The file to write. Its ending sets the format: .docx or .html (the record), "
            ".pptx (slides), .zip (figures) or .xlsx (the economic model's workbook, which needs "
            "a backup or folder).",
        ),
    ],
    short: Annotated[
        bool, typer.Option("--short", help="Write the short report, not the full record.")
    ] = False,
    template: Annotated[
        Path | None,
        typer.Option(help="A house style (.docx or .pptx), in place of any that is stored."),
    ] = None,
    redact: Annotated[
        bool, typer.Option("--redacted", help="Replace confidential information with black bars.")
    ] = False,
    dossier: Annotated[
        bool, typer.Option("--dossier", help="Write the evidence dossier, from a backup or folder.")
    ] = False,
    later_cut: Annotated[
        int | None,
        typer.Option(
            "--addendum",
            help="Write the addendum or workbook for the later data cut with this number.",
        ),
    ] = None,
) -> None:
    """Write a workshop's record, report, slides, figures, dossier, addendum or workbook."""
    with _loading():
        from shelf_workshop.documents.report_command import ReportRequest

    with _refusals():
        request = ReportRequest(session, output, short, dossier, later_cut, template, redact)
        is_confidential = request.carry_out()
    typer.echo(f"Wrote {output}")
    if redact and not is_confidential:
        typer.echo("Nothing in it is marked as confidential, so nothing was redacted.", err=True)
    elif is_confidential and not redact:
        advice = " Add --redacted for a copy without them." if request.can_be_redacted else ""
        typer.echo(f"It contains confidential data.{advice}", err=True)


@cli.command()
def score(
    dtt: Annotated[Path, typer.Argument(help="The experts' answers, in Excalibur's format.")],
    rls: Annotated[Path, typer.Argument(help="The true values of the seed questions.")],
    *,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    overshoot: Annotated[
        float,
        typer.Option(
            help="The overshoot: the proportion by which each intrinsic range is widened."
        ),
    ] = 0.1,
    cut_off: Annotated[
        float,
        typer.Option(
            help="The lowest statistical accuracy at which an expert is given any weight."
        ),
    ] = 0,
    power: Annotated[float, typer.Option(help="The calibration power.")] = 1,
) -> None:
    """Score a study's experts, and weighted pools of them, with Cooke's Classical Model."""
    import pandas as pd

    from elicitation_core import read_excalibur
    from elicitation_core.scoring.classical import standard_five
    from shelf_workshop.presentation import scores

    with _refusals():
        study = read_excalibur(dtt, rls)
        makers = standard_five(study, overshoot, power, cut_off)
    if as_json:
        typer.echo(json.dumps(scores.as_data(study, makers), indent=1))
        return
    for table in (scores.experts_table(makers), scores.makers_table(makers)):
        typer.echo(
            pd.DataFrame(list(table.rows), columns=list(table.header)).to_string(index=False) + "\n"
        )
    if caution := scores.caution(study):
        typer.echo(caution)
