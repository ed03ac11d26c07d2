"""The addresses of the browser's pages, and the headers that keep other web pages out."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import Any
from urllib.parse import quote, urlencode

from flask import Blueprint, Flask, abort, current_app, redirect, render_template, request
from pydantic import ValidationError
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from exposure.errors import first_line, is_the_users_to_mend
from exposure.identity import fingerprint
from exposure.settings import Settings
from exposure.store.marks import Row
from exposure.store.records import VerifyRecord
from exposure.store.tables import one_of
from exposure.view import audit, changes
from exposure.view.item import claim_of, details_of
from exposure.view.reader import ROWS_OF_A_PAGE, Query, Reader

_POLICY = "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; form-action 'self'; base-uri 'none'"
_CHOICES = {"yes": True, "no": False, "undo": None}
_MARKS_BETWEEN_FORECASTS = 10
_ITEMS_WORDED_AHEAD = 500

pages = Blueprint("pages", __name__, static_folder="static")


def create_app(settings: Settings, secret: str) -> Flask:
    """All of its addresses start with `secret`."""
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(documents=_documents, percent=_percent, number="{:,}".format, fingerprint=fingerprint)
    app.jinja_env.globals.update(pieces=_pieces, state_of=changes.state_of)
    app.extensions["reader"] = reader = Reader(settings)
    app.register_blueprint(pages, url_prefix=f"/{secret}")
    changes.finish_settling(reader.study())
    _prepare(reader)
    return app


def _reader() -> Reader:
    return current_app.extensions["reader"]


def _prepare(reader: Reader) -> None:
    """Does the work that follows the number of items now, so that no page waits for it."""
    reader.next_step()
    reader.find(Query(model=next(iter(reader.models()), "")))
    _sample(reader)
    # Wording a statement loads the relations, and whichever word lists they need.
    for each in islice(reader.store.rows("items"), _ITEMS_WORDED_AHEAD):
        claim_of(reader.study(), each)


@pages.before_request
def refuse_other_sites() -> None:
    if request.method == "POST" and request.origin not in (None, request.host_url.rstrip("/")):
        abort(403)


@pages.after_app_request
def add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", f"{_POLICY}; frame-ancestors 'none'")
    response.headers.update({"Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"})
    response.headers["Cache-Control"] = "no-store"
    return response


@pages.context_processor
def state_of_the_store() -> dict[str, object]:
    reader = _reader()
    return {"store": reader.store.location, "is_in_use": reader.store.is_in_use(), "step": reader.next_step()}


@pages.errorhandler(Exception)
def explain(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 400
    elif isinstance(error, ValidationError):
        message, status = f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}", 400
    elif is_the_users_to_mend(error):
        message, status = first_line(error), 409
    else:
        raise error
    # The usual frame reads the store, which may be what has failed.
    return current_app.jinja_env.get_template("error.html").render(message=message), status


@pages.get("/")
def report() -> Response | str:
    """The report's own file, with the viewer's menu, and with its strata and relations linked to their items."""
    if not _reader().summary() or (page := _reader().report_file("index.html")) is None:
        return render_template("no_report.html")
    text = page.decode(errors="replace").replace('<a data-items="', '<a href="items?right=scored&amp;')
    text = text.replace("style-src ", "style-src 'self' ", 1)
    text = text.replace("<body>", f"<body>{render_template('menu.html', page='report')}", 1)
    # The file has a policy of its own, which allows only its one script.
    return Response(text, mimetype="text/html", headers={"Content-Security-Policy": "frame-ancestors 'none'"})


@pages.get("/items")
def items() -> str:
    reader, given = _reader(), {name: value for name, value in request.args.items() if value}
    query, models = Query.model_validate(given), reader.models()
    if query.model and query.model not in models:
        abort(404, f"No model is called {query.model}.")
    query.model = query.model or next(iter(models), "")
    found = reader.find(query)
    rows = found.iloc[(query.page - 1) * ROWS_OF_A_PAGE :][:ROWS_OF_A_PAGE].reset_index()
    shown = rows.astype(object).where(rows.notna(), None).to_dict("records")
    answers = reader.store.rows(
        "items", ["item_id", "answers"], one_of("item_id", rows["item_id"][rows["subject"].isna()])
    )

    def link(**changed: object) -> str:
        return "items?" + urlencode(
            {name: value for name, value in (given | {"page": None} | changed).items() if value}
        )

    return render_template(
        "items.html",
        query=query,
        rows=shown,
        answers={row["item_id"]: row["answers"] for row in answers},
        total=len(found),
        pages=ceil(len(found) / ROWS_OF_A_PAGE),
        models=models,
        relations=reader.relations(),
        often=reader.study().settings.report.under_exposed,
        link=link,
    )


def _item(item_id: str) -> Row:
    rows = _reader().store.read("items", where=one_of("item_id", [item_id])).to_pylist()
    return rows[0] if rows else abort(404, f"The study has no item {item_id}.")


@pages.get("/item")
def item() -> str:
    return render_template("item.html", **details_of(_reader().study(), _item(request.args["id"])))


@pages.post("/item")
def change_item() -> Response:
    form, study, own = request.form, _reader().study(), _item(request.args["id"])
    if form["choice"] not in _CHOICES:
        abort(400, "The choice must be yes, no or undo.")
    choice = _CHOICES[form["choice"]]
    if "passage" in form:
        changes.overrule(study, own, form["passage"], choice)
    elif "form" in form:
        changes.reject_form(study, own, form["role"], form["form"], is_rejected=choice is not None)
    else:
        changes.rule_on_reply(study, form["question"], form["reply"], choice)
    return redirect(f"item?{urlencode({'id': own['item_id']})}#{quote(form.get('at', ''))}", 303)


@pages.get("/corrections")
def corrections() -> str:
    store, tables = _reader().store, ("corrections", "rejected_forms", "rulings")
    counts = {table: Counter(row["item_id"] for row in store.rows(table, ["item_id"])) for table in tables}
    changed = store.read("items", where=one_of("item_id", {item_id for each in counts.values() for item_id in each}))
    return render_template("corrections.html", items=changed.sort_by("subject").to_pylist(), counts=counts)


def _sample(reader: Reader) -> tuple[VerifyRecord, audit.Sample] | None:
    if (verified := reader.study().records.current().get("verify")) is None or not verified.identities:
        return None
    # A correction rewrites `evidence`, but changes no score, so only what decides the verdicts is watched.
    state = verified.inputs, verified.shards, verified.identities, verified.relations, verified.settings
    sample = reader.kept("sample", ["verdicts"], lambda: audit.draw_sample(reader.store, verified), state)
    return (verified, sample) if sample.rows else None


@pages.get("/audit")
def audit_page() -> str:
    reader, marker = _reader(), " ".join(request.args.get("marker", "").split())
    if (found := _sample(_reader())) is None:
        return render_template("audit.html", people=None)
    (verified, sample), store = found, reader.store
    people, marked = audit.marks_of_people(store, sample), audit.labelled(store, sample)
    own = people.get(marker, {})
    drawn = next((row for row in sample.rows if row["key"] not in own), None) if marker else None
    # A forecast takes a moment, and one mark hardly moves it.
    step = len(marked) // _MARKS_BETWEEN_FORECASTS
    return render_template(
        "audit.html",
        people=people,
        marker=marker,
        drawn=drawn,
        passage=drawn and audit.passage_of(store, drawn),
        claim=drawn and claim_of(reader.study(), _item(drawn["item_id"])),
        last=next((row for row in reversed(sample.rows) if row["key"] in own), None),
        total=len(sample.rows),
        marked=marked,
        forecasts=reader.kept(
            "forecasts", [], lambda: audit.forecasts(store, verified, sample, marked), sample.sheet, step
        ),
    )


@pages.post("/audit")
def mark() -> Response:
    marker, given = " ".join(request.args["marker"].split()), request.form["mark"]
    if not marker or given not in ("yes", "no", "unsure", "undo"):
        abort(400, "A mark needs a name, and is yes, no, unsure or undo.")
    if (found := _sample(_reader())) is None:
        raise changes.Conflict
    audit.keep_mark(_reader().study(), found[1], marker, request.form["key"], given)
    return redirect(f"audit?{urlencode({'marker': marker})}", 303)


def _documents(value: float | None) -> str:
    return "unknown" if value is None else f"{int(value + 0.5):,}"


def _percent(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"


def _pieces(text: str | None, **spans: tuple[Any, Any]) -> Iterator[tuple[str | None, str]]:
    """Cuts a text at the named spans, and gives each piece with the name of its span or None."""
    text, position = text or "", 0
    for start, end, name in sorted((*span, name) for name, span in spans.items() if None not in span):
        yield None, text[position:start]
        yield name, text[max(start, position) : end]
        position = max(end, position)
    yield None, text[position:]
