FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
# The tested versions, without the packages that only the tests need.
RUN sed 's/\[.*\]//' requirements.txt >constraints.txt \
    && python -m venv /opt/firstapply \
    && /opt/firstapply/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres]'

FROM python:3.11-slim-bookworm
COPY --from=build /opt/firstapply /opt/firstapply
RUN useradd --uid 10001 --create-home firstapply && install -d -o firstapply -m 700 /data
ENV PATH=/opt/firstapply/bin:$PATH FIRSTAPPLY_HOME=/data FIRSTAPPLY_LOG_FORMAT=json PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client as h, sys; c = h.HTTPConnection('127.0.0.1', 8000, timeout=10); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["firstapply"]
CMD ["serve", "--host", "0.0.0.0"]
