# One image for the API and the workers. Build it from the repository's root.

ARG BASE=python:3.11-slim

FROM $BASE AS build
COPY . /src
# A plain copy would have the mode of its source, which depends on the umask of the clone.
RUN python -m venv /opt/winnable \
    && /opt/winnable/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && install -m 644 /src/services/health.py /opt/winnable

FROM $BASE
RUN useradd --create-home --uid 10001 winnable
COPY --from=build /opt/winnable /opt/winnable
ENV PATH=/opt/winnable/bin:$PATH HOME=/home/winnable NUMBA_CACHE_DIR=/home/winnable/kernel
WORKDIR /home/winnable
USER 10001
# The compiled engines land in that folder, where another CPU can add its own.
RUN python -c "from winnable.engines.choice import compile_all; compile_all()"
EXPOSE 8000
CMD ["winnable", "worker"]
