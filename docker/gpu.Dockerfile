# docker build -f docker/gpu.Dockerfile -t exposure:gpu .
FROM vllm/vllm-openai:v0.32.0

RUN apt-get update \
    && apt-get install --yes --no-install-recommends openjdk-17-jre-headless procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m pip install --no-cache-dir uv==0.13.15

COPY . /opt/exposure
# With no lock file, so that the torch which this vLLM was built for stays.
RUN /opt/exposure/docker/install.sh /opt/exposure --no-cache --compile-bytecode \
    && install -d -m 1777 /cache /work

ENV EXPOSURE_CACHE=/cache/exposure HF_HOME=/cache/huggingface
WORKDIR /work
ENTRYPOINT ["tini", "--", "/opt/exposure/docker/entrypoint.sh"]
CMD ["exposure", "--help"]
