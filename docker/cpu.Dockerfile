# docker build -f docker/cpu.Dockerfile -t exposure:cpu .
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends openjdk-17-jre-headless procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv==0.13.15

COPY . /opt/exposure
RUN /opt/exposure/docker/install.sh /opt/exposure --no-cache --compile-bytecode --torch-backend cpu \
        --constraints /opt/exposure/requirements.lock \
    && useradd --create-home --uid 1000 exposure \
    && install -d -o exposure /cache /work

ENV EXPOSURE_CACHE=/cache/exposure HF_HOME=/cache/huggingface
USER exposure
WORKDIR /work
ENTRYPOINT ["tini", "--", "/opt/exposure/docker/entrypoint.sh"]
CMD ["exposure", "--help"]
