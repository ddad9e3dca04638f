from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0007_more_queues"),
    ]

    operations = [
        migrations.AlterField(
            model_name="outbox",
            name="queue",
            field=models.CharField(
                choices=[
                    ("cache", "cache"),
                    ("default", "default"),
                    ("fanout", "fan-out"),
                    ("graph", "graph database"),
                    ("mail", "email"),
                    ("webhooks", "webhooks"),
                    ("archives", "archives"),
                    ("push", "Web Push"),
                    ("clips", "video and audio"),
                    ("cards", "link cards"),
                ],
                max_length=20,
                verbose_name="queue",
            ),
        ),
    ]
