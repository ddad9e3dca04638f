FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 SOCIALGRAPH_HOME=/data
WORKDIR /app

COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir -c requirements.txt ".[s3]" \
    && useradd --system --uid 1000 socialgraph \
    && install -d -o socialgraph -m 700 /data

USER socialgraph
VOLUME /data
EXPOSE 8000
CMD ["granian", "--interface=wsgi", "--host=0.0.0.0", "--port=8000", "--workers=2", "--blocking-threads=4", "--respawn-failed-workers", "socialgraph.wsgi:application"]
