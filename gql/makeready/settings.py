"""Every setting. Each is read from the environment as MAKEREADY_<NAME>."""

import os
from difflib import get_close_matches
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, AnyHttpUrl, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from makeready.errors import SetupError


def _default_cache_dir() -> Path:
    # Under root, Postgres runs as another account, which could not read programs in root's home.
    return Path("/var/cache/makeready") if os.geteuid() == 0 else user_cache_path("makeready")


def _comma_separated(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _space_separated(value: object) -> object:
    return value.split() if isinstance(value, str) else value


def _web_address(url: str) -> str:
    try:
        TypeAdapter(AnyHttpUrl).validate_python(url, strict=True)
    except ValidationError:
        raise PydanticCustomError("url", "Input should be an address such as https://example.com") from None
    return url


# The bounds keep each value within what Postgres, the system and the calendar can hold.
_WEEK = 7 * 24 * 3600
_MANY = 100_000_000
Seconds = Annotated[float, Field(gt=0, le=_WEEK)]
# A .env file or a quoted option gets no help from the shell.
Folder = Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)))]  # noqa: PTH111 (it raises)
Network = Annotated[str, AfterValidator(lambda text: str(ip_network(text, strict=False)))]
WebAddress = Annotated[str, AfterValidator(_web_address)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MAKEREADY_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    # Database
    database_url: str | None = Field(default=None, repr=False)
    """A Postgres with pgvector. Without one, the embedded server is used."""
    listen_url: str | None = Field(default=None, repr=False)
    """A direct connection for LISTEN, when the database URL leads to a transaction pooler."""
    replica_urls: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_space_separated)] = Field(
        default=(), repr=False
    )
    """Streaming replicas of that database, separated by spaces. They serve searches, their counts, and statistics."""
    pool_size: int | None = Field(default=None, ge=2, le=10_000)
    """The most pooled database connections that one process holds. Unset, it is 10, or 4 behind a session pooler."""
    statement_seconds: Seconds = 30
    """The longest that one SQL statement of a request may run."""
    data_dir: Folder = Field(default_factory=lambda: user_data_path("makeready"))
    """Where the embedded server keeps its data."""
    cache_dir: Folder = Field(default_factory=_default_cache_dir)
    """Where the embedded server's programs are installed."""

    # Workers and events
    processes: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 4), ge=1, le=1024)
    """How many child processes solve, paint and parse. The default is one a core, up to four."""
    process_seconds: Seconds = 120
    """The longest that one task in a child process may run."""
    process_megabytes: int = Field(default=2048, ge=512, le=_MANY)
    """The most memory that a child process may use, beyond what it starts with (enforced on Linux)."""
    job_lease_seconds: Seconds = 20
    """How long a worker may be silent before another takes over its job."""
    stalled_transaction_seconds: Seconds = 20
    """How long a process may be silent inside a transaction before that is ended, and its locks freed."""
    shutdown_seconds: float = Field(default=10, ge=0, le=_WEEK)
    """How long the jobs in hand may take to finish at a shutdown, before they go back in the queue."""
    webhook_networks: Annotated[tuple[Network, ...], NoDecode, BeforeValidator(_comma_separated)] = ()
    """Private networks that webhooks may reach, such as `10.0.0.0/8`. By default they reach only public addresses."""
    webhook_retry_seconds: Annotated[tuple[Seconds, ...], NoDecode, BeforeValidator(_comma_separated)] = (
        5,
        300,
        1800,
        7200,
        18000,
        36000,
        36000,
    )
    """The pauses between a webhook delivery's tries. After the last try it has failed."""
    event_retention_days: float = Field(default=30, gt=0, le=36500)
    """How long events are kept, which is how far back a subscription can resume."""
    poll_seconds: Seconds = 5
    """How often events and jobs are looked for when no notification comes."""

    # The API and its limits, which each process counts for itself
    allowed_origins: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_comma_separated)] = ()
    """Other origins whose pages may call the API and open sockets, separated by commas, or `*` for any."""
    max_body_megabytes: float = Field(default=64, gt=0, le=4096)
    """The largest request body or socket message."""
    max_tokens: int = Field(default=100_000, ge=1)
    """The most lexical tokens in a GraphQL document. Variables do not count."""
    max_depth: int = Field(default=25, ge=1, le=100)
    """The deepest nesting of fields in an operation."""
    max_aliases: int = Field(default=1000, ge=0)
    """The most aliased fields in an operation."""
    max_cost: int = Field(default=1_000_000, ge=1)
    """The highest cost of an operation, which is about the number of values that it could return."""
    max_requests_per_minute: int = Field(default=120_000, ge=1)
    """The most operations a minute from one user or key, or from one address that is not signed in."""
    max_subscriptions: int = Field(default=10_000, ge=1)
    """The most open subscriptions of one user or key."""
    max_concurrent_requests: int = Field(default=1000, ge=1)
    """How many queries and mutations may be in progress before more are refused as UNAVAILABLE."""

    # Logs and metrics
    log_format: Literal["auto", "json", "text"] = "auto"
    """How a service writes its log. `auto` is text on a terminal and JSON elsewhere."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """`info` logs every operation. `debug` adds the messages of exceptions, which may quote users' text."""
    metrics_port: int | None = Field(default=None, ge=0, le=65535)
    """A port of its own for Prometheus metrics. Without one they are not served."""
    metrics_host: str = "127.0.0.1"
    """The address that serves the metrics."""

    # File storage
    public_url: WebAddress | None = None
    """Where clients reach this server, for the links that it gives out. By default, where each request came to."""
    bucket: str | None = None
    """An S3-compatible bucket for uploads, originals and archives. Without one, they are kept in Postgres."""
    bucket_endpoint: WebAddress | None = None
    """The bucket's S3 endpoint, if it is not on AWS. Supabase's is https://<project>.supabase.co/storage/v1/s3."""
    bucket_region: str | None = None
    """The bucket's region."""
    bucket_access_key: str | None = Field(default=None, repr=False)
    """The bucket's access key id. Without one, AWS's own variables or the machine's role are used."""
    bucket_secret_key: str | None = Field(default=None, repr=False)
    """The secret of that key."""

    # Embeddings
    embedding_provider: Literal["local", "openai"] | None = None
    """`local`, or `openai` for OpenAI and compatible servers. Unset, it is what the database uses: `local` at first."""
    embedding_model: str | None = None
    """The model's name at the provider. For `openai` the default is `text-embedding-3-small`."""
    embedding_dimensions: int | None = Field(default=None, ge=1, le=16_000)
    """A shorter size to ask the model for. Leave it unset unless the model supports that."""
    embedding_query_seconds: Seconds = 5
    """How long a search waits for the provider before it answers from keywords."""

    # The language model
    chat_model: str | None = None
    """The model that designs and replies, at OpenAI or a compatible server. Without one, no model is called."""
    chat_base_url: WebAddress | None = None
    """The model's server, where that is not the OPENAI_BASE_URL that embeddings use."""
    chat_api_key: str | None = Field(default=None, repr=False)
    """That server's key. OPENAI_API_KEY goes only to OpenAI, or to the server of OPENAI_BASE_URL."""
    chat_reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] = "low"
    """How long a reasoning model thinks. It is left out for a model that refuses it."""
    chat_seconds: Seconds = 90
    """How long one answer may take, retries included."""
    chat_max_tokens: int | None = Field(default=None, ge=1)
    """The longest answer, counting hidden reasoning. Unset, it is 4,000, or 16,000 for a model that reasons."""
    archive_after_days: float | None = Field(default=None, gt=0, le=36500)
    """How long a conversation may be idle before it is archived. Unset, only a request archives one."""

    # Pinecone
    pinecone_index: str | None = None
    """The Pinecone index that serves the vector leg of message search. Without one, Postgres does."""
    pinecone_prefix: str = Field(default="makeready-", pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")
    """What each user's namespace begins with. Databases that share an index each need their own."""
    pinecone_url: WebAddress | None = None
    """Pinecone's control plane, if it is not the public one."""
    pinecone_query_seconds: Seconds = 2
    """How long a search waits for Pinecone before Postgres serves it."""

    # Identity
    access_token_seconds: int = Field(default=3600, ge=1, le=52 * _WEEK)
    """How long an access token lasts."""
    refresh_token_days: float = Field(default=30, gt=0, le=3650)
    """How long a session lasts without a refresh."""
    sign_up: bool = True
    """Whether anyone may create an account. When off, it takes an invitation or the operator."""
    sign_in_attempts: int = Field(default=10, ge=1, le=_MANY)
    """How many wrong passwords an address may be tried with before it must wait."""
    sign_in_wait_seconds: int = Field(default=900, ge=1, le=_WEEK)
    """How long wrong passwords count against an address."""
    password_hashers: int = Field(default=2, ge=1)
    """How many passwords a process hashes at once, with 64 MiB each."""
    supabase_url: WebAddress | None = None
    """A Supabase project's URL. Its tokens are then accepted, and built-in sign-in is off."""
    supabase_jwt_secret: str | None = Field(default=None, min_length=32, repr=False)
    """The project's legacy HS256 secret, if it still signs with one."""
    supabase_issuer: str | None = None
    """The tokens' issuer, if it is not the project's URL followed by /auth/v1."""
    workspaces_per_user: int = Field(default=100, ge=1, le=_MANY)
    """How many workspaces a user may own, or a platform have as customers, where their plan does not say."""
    retention_days: float = Field(default=30, ge=0, le=36500)
    """How long something deleted can be restored, before it is purged."""


def load_settings(**given: Any) -> Settings:
    """The environment's settings, overridden by those given values that are not None."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        faults = (
            f"MAKEREADY_{''.join(map(str, fault['loc'][:1])).upper()}: {fault['msg']}." for fault in error.errors()
        )
        raise SetupError(" ".join(faults)) from None


def unknown_variables() -> dict[str, str | None]:
    """Those in the environment that look like ours and set nothing, each with the one that may have been meant."""
    known = [f"MAKEREADY_{name.upper()}" for name in Settings.model_fields]
    ours = sorted(name for name in os.environ if name.startswith("MAKEREADY_") and name.upper() not in known)
    return {name: next(iter(get_close_matches(name, known, 1, 0.85)), None) for name in ours}
