"""The summary as one HTML file that needs no network."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from exposure.report.figures import percent, probability
from exposure.report.plot import plot_strata


def render_page(summary: Mapping[str, Any]) -> str:
    environment = Environment(loader=PackageLoader("exposure.report"), autoescape=True, undefined=StrictUndefined)
    environment.filters.update(percent=percent, probability=probability, number="{:,}".format)
    plot = b64encode(plot_strata(summary["models"])).decode()
    return environment.get_template("index.html").render(summary=summary, plot=plot)
