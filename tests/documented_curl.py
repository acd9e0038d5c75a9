"""Runs the shell lines of docs/api.md, as its reader would."""

import json
import os
import re
import subprocess

from assessment.accounts.people import new_token
from tests import needs


def run_documented(heading, server_url, campaign, person, folder):
    """Run the `sh` blocks under "Tokens" and under `heading` in `folder`, for their output."""
    needs.program("curl")
    page = (needs.ROOT / "docs" / "api.md").read_text()
    sections = dict(re.findall(r"^## (.+?)\n(.*?)(?=^## |\Z)", page, re.MULTILINE | re.DOTALL))
    blocks = re.findall(r"```sh\n(.*?)```", sections["Tokens"] + sections[heading], re.DOTALL)
    variables = {
        "PATH": os.environ["PATH"],
        "SERVER": server_url,
        "CAMPAIGN": campaign.slug,
        "TOKEN": new_token(person, "docs")[1],
    }
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "".join(blocks)],
        cwd=folder,
        env=variables,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def json_answers(printed):
    """The JSON values in curl's output, which has nothing between them."""
    answers = []
    while printed := printed.lstrip():
        answer, end = json.JSONDecoder().raw_decode(printed)
        answers.append(answer)
        printed = printed[end:]
    return answers
