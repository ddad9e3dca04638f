"""What runs by the clock."""

from celery.schedules import crontab

from socialgraph.settings.environment import cron

# Beat's messages may be lost, so it sends only those that the next one makes up for.
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "socialgraph.core.tasks.sweep", "schedule": 2, "options": {"expires": 10}},
    "graph": {"task": "follows.tasks.watch_graph", "schedule": 3, "options": {"expires": 10}},
    "views": {"task": "feeds.tasks.flush_views", "schedule": 10, "options": {"expires": 10}},
}

# The runs that must not be missed: see `socialgraph.core.schedule`. Rows store their names.
SOCIALGRAPH_SCHEDULE = {
    "insights": ("feeds.tasks.close_day", crontab(hour=23, minute=50)),
    "digests": (
        "socialgraph.site.tasks.send_digests",
        cron("SOCIALGRAPH_DIGEST_CRON", "0 7 * * *"),
    ),
    "reconcile": (
        "socialgraph.site.tasks.reconcile",
        cron("SOCIALGRAPH_RECONCILE_CRON", "30 3 * * *"),
    ),
    "imports": ("follows.tasks.discard_old_imports", crontab(minute=5)),
    "deliveries": ("socialgraph.site.tasks.discard_old_deliveries", crontab(minute=15)),
    "images": ("feeds.tasks.discard_unused_images", crontab(minute=25)),
}
