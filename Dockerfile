FROM python:3.13.5-slim-bookworm

COPY pyproject.toml constraints.txt README.md /src/
COPY bot /src/bot
COPY cogs /src/cogs
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && rm -r /src \
    && useradd --uid 10001 --no-create-home rollunder \
    && install --directory --owner rollunder --mode 700 /data

USER 10001
WORKDIR /data
VOLUME /data
# The token is given at run time, as DISCORD_TOKEN.
ENV ROLLUNDER_DATABASE=/data/rollunder.db PYTHONUNBUFFERED=1

ENTRYPOINT ["rollunder"]
CMD ["run"]
