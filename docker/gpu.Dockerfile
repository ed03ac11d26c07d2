# docker build -f docker/gpu.Dockerfile -t exposure:gpu .
# The base and the lock file are those of the CPU image, because PySpark refuses a driver and executors whose Pythons
# differ. CUDA comes with the wheels of torch and vLLM.
FROM python:3.11-slim-bookworm

# vLLM compiles kernels when it starts, which takes a C++ compiler.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ openjdk-17-jre-headless procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv==0.13.15

COPY . /opt/exposure
RUN EXTRAS=s3,sparknlp,vllm /opt/exposure/docker/install.sh /opt/exposure --no-cache --compile-bytecode \
        --constraints /opt/exposure/requirements.lock \
    && useradd --create-home --uid 1000 exposure \
    && install -d -m 1777 /cache /work

# With this, NVIDIA's container runtime adds the host's CUDA driver and nvidia-smi.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
ENV EXPOSURE_CACHE=/cache/exposure HF_HOME=/cache/huggingface
USER exposure
WORKDIR /work
ENTRYPOINT ["tini", "--", "/opt/exposure/docker/entrypoint.sh"]
CMD ["exposure", "--help"]
