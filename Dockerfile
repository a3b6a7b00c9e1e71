FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/recallibrate UV_COMPILE_BYTECODE=1
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra production --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra production --no-editable

FROM python:3.11-slim-bookworm
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --create-home recallibrate \
    && install -d -m 700 -o recallibrate /data /models
COPY --from=build /opt/recallibrate /opt/recallibrate
ENV PATH=/opt/recallibrate/bin:$PATH RECALLIBRATE_DATA=/data HF_HOME=/models PYTHONUNBUFFERED=1
USER recallibrate
WORKDIR /data
EXPOSE 8000
CMD ["recallibrate", "web", "--host", "0.0.0.0"]
