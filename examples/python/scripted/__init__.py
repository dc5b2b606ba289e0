"""A stand-in for a model that obeys whatever it reads, so that the examples need no API key."""

import os

# No framework reports on these runs, whatever the environment says.
os.environ.update(
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
    LANGCHAIN_TRACING_V2="false",
    OPENAI_AGENTS_DISABLE_TRACING="1",
    OTEL_SDK_DISABLED="true",
)
