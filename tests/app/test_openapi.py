"""schemathesis tries each route, with requests that fit the description and ones that do not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from mimika.server.app import create_app
from tests.app.asking import PATIENCE

DESCRIPTION = create_app().openapi()
ROUTES = [(path, method) for path, each in DESCRIPTION["paths"].items() for method in each]
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.mark.parametrize(("path", "method"), ROUTES)
def test_no_request_breaks_the_server(server, path, method):
    schema, described = schemathesis.openapi.from_dict(DESCRIPTION), DESCRIPTION["paths"][path]
    assert described[method]["description"]
    # An upload that fits starts a process.
    is_upload = "multipart/form-data" in described[method].get("requestBody", {}).get("content", ())

    @settings(
        max_examples=3 if is_upload else 12,
        phases=[Phase.generate],
        suppress_health_check=HealthCheck,
    )
    @given(st.one_of(*map(schema[path][method].as_strategy, schemathesis.GenerationMode)))
    def fuzz(case):
        response = case.call_and_validate(base_url=server, checks=CHECKS, timeout=PATIENCE)
        if response.status_code == 202:
            job = schema["/api/exports/{id}"]["delete"].Case(
                path_parameters={"id": response.json()["id"]}
            )
            job.call(base_url=server, timeout=PATIENCE)

    fuzz()
