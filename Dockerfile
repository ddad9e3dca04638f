FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 SOCIALGRAPH_HOME=/data XDG_CACHE_HOME=/var/cache/app
WORKDIR /app

COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir -c requirements.txt ".[s3]" \
    && useradd --system --uid 1000 socialgraph \
    && install -d -o socialgraph -m 700 /data $XDG_CACHE_HOME

USER socialgraph
# pg_dump and pg_restore, of the version that docker-compose.yml runs.
RUN python -c "from socialgraph.embedded import programs; assert programs.fetched('postgresql', 18)" \
    && rm -rf $XDG_CACHE_HOME/rattler
VOLUME /data
EXPOSE 8000
CMD ["python", "-m", "socialgraph.front", "--host=0.0.0.0"]
