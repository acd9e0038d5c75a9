"""Writes input for `mastaba rouge`, and runs it in this process."""

import io
from contextlib import redirect_stdout

from scoring.commands import rouge


def run(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        rouge.main([str(argument) for argument in arguments])
    return output.getvalue()


def evaluation_xml(name, peers, models, peer_root, model_root, format="SPL"):
    """`peers` and `models` are (ID, file name) pairs."""
    return (
        f'<EVAL ID="{name}">\n<PEER-ROOT>\n{peer_root}\n</PEER-ROOT>\n'
        f'<MODEL-ROOT>{model_root}</MODEL-ROOT>\n<INPUT-FORMAT TYPE="{format}"/>\n<PEERS>'
        + "".join(f'<P ID="{system}">{file}</P>' for system, file in peers)
        + "</PEERS>\n<MODELS>"
        + "".join(f'<M ID="{author}">{file}</M>' for author, file in models)
        + "</MODELS>\n</EVAL>\n"
    )


def write_config(path, *evaluations):
    path.write_text(f'<ROUGE-EVAL version="1.0">\n{"".join(evaluations)}</ROUGE-EVAL>\n')
    return path
