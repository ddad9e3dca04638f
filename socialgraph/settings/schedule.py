"""What runs by the clock."""

from celery.schedules import crontab

from socialgraph.settings.environment import cron

CELERY_BEAT_SCHEDULER = "socialgraph.celery:Beat"
# Beat's messages may be lost, so it sends only those that the next one makes up for.
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "core.tasks.sweep", "schedule": 2, "options": {"expires": 10}},
    "graph": {"task": "follows.tasks.watch_graph", "schedule": 3, "options": {"expires": 10}},
    "due": {"task": "feeds.tasks.start_what_is_due", "schedule": 5, "options": {"expires": 10}},
    "views": {"task": "feeds.tasks.flush_views", "schedule": 10, "options": {"expires": 10}},
}

# The runs that must not be missed: see `core.outbox.schedule`. Rows store their names.
SOCIALGRAPH_SCHEDULE = {
    "insights": ("feeds.insights.jobs.start_closing", crontab(hour=23, minute=50)),
    "digests": (
        "socialgraph.community.unread_mail.jobs.start",
        cron("SOCIALGRAPH_DIGEST_CRON", "0 7 * * *"),
    ),
    "reconcile": (
        "socialgraph.operations.reconcile.services.start_nightly",
        cron("SOCIALGRAPH_RECONCILE_CRON", "30 3 * * *"),
    ),
    "imports": ("socialgraph.portability.people.services.discard_old", crontab(minute=5)),
    "lifetimes": ("socialgraph.operations.lifetimes.start_expiring", crontab(hour=4, minute=15)),
    "orphans": (
        "socialgraph.operations.orphans.start_sweeping",
        crontab(day_of_week=0, hour=5, minute=0),
    ),
    "moderation": ("socialgraph.moderation.jobs.discard_old", crontab(hour=4, minute=35)),
    "archives": ("socialgraph.portability.expiry.discard_old", crontab(minute=45)),
    "trends": ("feeds.trends.counting.count", crontab(minute="*/10")),
    "images": ("feeds.media.services.start_discarding", crontab(minute=25)),
}
