# A dedicated server. Build it from the repository's root:
#     docker build -f deploy/Dockerfile -t playhall .

FROM python:3.11-slim AS build
COPY pyproject.toml README.md /source/
COPY shared /source/shared
COPY server /source/server
COPY client /source/client
COPY deploy/server_requirements.py /source/deploy/
RUN python -m venv /opt/playhall \
    && python /source/deploy/server_requirements.py > /source/requirements.txt \
    && /opt/playhall/bin/pip install --no-cache-dir -r /source/requirements.txt \
    && /opt/playhall/bin/pip install --no-cache-dir --no-deps /source

FROM python:3.11-slim
RUN useradd --uid 7465 --no-create-home --home-dir /data --shell /usr/sbin/nologin playhall \
    && install -d -m 700 -o playhall -g playhall /data
COPY --from=build /opt/playhall /opt/playhall
ENV PATH=/opt/playhall/bin:$PATH PLAYHALL_DATA=/data PLAYHALL_METRICS_PORT=7466
USER 7465
VOLUME /data
EXPOSE 7465
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['PLAYHALL_METRICS_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["playhall"]
CMD ["serve"]
