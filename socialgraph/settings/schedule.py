"""What runs by the clock."""

from celery.schedules import crontab

from socialgraph.settings.environment import cron

CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "socialgraph.core.tasks.sweep", "schedule": 2, "options": {"expires": 10}},
    "graph": {"task": "follows.tasks.watch_graph", "schedule": 3, "options": {"expires": 10}},
    "views": {"task": "feeds.tasks.flush_views", "schedule": 10, "options": {"expires": 10}},
    "insights": {"task": "feeds.tasks.close_day", "schedule": crontab(hour=23, minute=50)},
    "digests": {
        "task": "socialgraph.site.tasks.send_digests",
        "schedule": cron("SOCIALGRAPH_DIGEST_CRON", "0 7 * * *"),
    },
    "imports": {"task": "follows.tasks.discard_old_imports", "schedule": 60 * 60},
    "deliveries": {"task": "socialgraph.site.tasks.discard_old_deliveries", "schedule": 60 * 60},
    "images": {"task": "feeds.tasks.discard_unused_images", "schedule": 60 * 60},
    "reconcile": {
        "task": "socialgraph.site.tasks.reconcile",
        "schedule": cron("SOCIALGRAPH_RECONCILE_CRON", "30 3 * * *"),
    },
}
