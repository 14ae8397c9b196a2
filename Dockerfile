FROM python:3.12-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY app app
COPY elicitation_core elicitation_core
RUN pip install --no-cache-dir -c constraints.txt . \
    && useradd --create-home workshop \
    && install -d -o workshop -m 700 /sessions

USER workshop
VOLUME /sessions
EXPOSE 8501
ENTRYPOINT ["shelf-workshop", "serve", "--data-dir", "/sessions", "--host", "0.0.0.0", "--no-browser"]
CMD ["--public-url", "http://127.0.0.1:8501"]
