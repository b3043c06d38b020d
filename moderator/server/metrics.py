"""The server's Prometheus metrics. None names a meeting or a person."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

RUNNING = Gauge("moderator_meetings_running", "Meetings that hold a place.", registry=REGISTRY)
CAPACITY = Gauge("moderator_meetings_capacity", "How many may run at once.", registry=REGISTRY)
LAG = Gauge("moderator_lag_seconds", "How far the slowest live meeting is behind.", registry=REGISTRY)
SOCKETS = Gauge("moderator_sockets", "Open WebSockets.", registry=REGISTRY)
MEETINGS = Counter(
    "moderator_meetings",
    "Meetings started, resumed, ended, failed or refused.",
    ["outcome"],
    registry=REGISTRY,
)
RESPONSES = Counter("moderator_responses", "HTTP responses.", ["status"], registry=REGISTRY)
TURN_DELAY = Histogram(
    "moderator_turn_delay_seconds",
    "From the end of a live turn to its event.",
    buckets=(1, 2, 3, 5, 10, 30, 120),
    registry=REGISTRY,
)
