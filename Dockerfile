FROM python:3.11-slim-bookworm

# pg_dump for `mastaba backup`, which must be as new as the server; WordNet for the summarizers.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client-15 wordnet-base \
    && rm -rf /var/lib/apt/lists/*

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1 MASTABA_HOME=/data
WORKDIR /source
COPY requirements.txt ./
RUN pip install -r requirements.txt
COPY . ./
RUN pip install -c requirements.txt ".[nlp,parquet]" && python -m spacy download en_core_web_sm

RUN useradd --uid 1000 --create-home mastaba && install -d -o mastaba -m 700 /data
USER mastaba
WORKDIR /data
EXPOSE 8000
CMD ["mastaba", "serve", "--host", "0.0.0.0"]
