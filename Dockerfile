# The authors' runtime: Weka 3.9.3 on Java 8, on x86-64.
ARG BASE=debian:bookworm-slim

FROM --platform=linux/amd64 ${BASE} AS python
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 \
    && rm -rf /var/lib/apt/lists/*
ENV WEKA_EBAL_CACHE=/opt/cache

FROM python AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv
COPY docker/install_java.py docker/requirements.lock /src/docker/
RUN python3 -m venv /tmp/tools \
    && /tmp/tools/bin/pip install py-rattler==0.30.0 \
    && /tmp/tools/bin/python /src/docker/install_java.py /tmp/conda /opt/java
RUN python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --require-hashes -r /src/docker/requirements.lock
COPY pyproject.toml README.md LICENSE /src/
COPY arff /src/arff
COPY pool_configs /src/pool_configs
COPY weka_ebal /src/weka_ebal
# Downloaded datasets go to the results folder, the one place that outlives the container.
RUN /opt/venv/bin/pip install --no-deps /src \
    && /opt/venv/bin/python -c "from weka_ebal.bridge.runtime.paper_jar import paper_jar; paper_jar()" \
    && ln -s /results/.datasets /opt/cache/datasets \
    && mkdir -m 1777 /opt/cache/jars

FROM python
COPY --from=build /opt /opt
COPY docker/entrypoint.sh /opt/entrypoint.sh
RUN useradd --uid 1000 --home-dir /tmp ebal && mkdir -m 1777 /results && chmod 1777 /opt/cache/jars
ENV PATH=/opt/venv/bin:/opt/java/bin:/usr/bin:/bin \
    JAVA_HOME=/opt/java \
    HOME=/tmp \
    LANG=C.UTF-8 \
    WEKA_EBAL_WEKA=3.9.3 \
    WEKA_EBAL_OUT=/results
USER 1000:1000
WORKDIR /results
ENTRYPOINT ["/bin/sh", "/opt/entrypoint.sh"]
CMD ["replicate"]
