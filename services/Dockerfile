# One image for the API and the workers. Build it from the repository's root.

FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml README.md constraints.txt ./
COPY shared shared
COPY worker worker
COPY api api
COPY cli cli
RUN python -m venv /opt/winnable
RUN /opt/winnable/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 winnable
COPY --from=build /opt/winnable /opt/winnable
COPY services/health.py /opt/winnable/health.py
ENV PATH=/opt/winnable/bin:$PATH
ENV HOME=/home/winnable
ENV NUMBA_CACHE_DIR=/home/winnable/kernel
WORKDIR /home/winnable
USER 10001
# The compiled kernel lands in that folder, where another CPU can add its own.
RUN python -c "from winnable.engines.choice import compile_all; compile_all()"
EXPOSE 8000
CMD ["winnable", "worker"]
