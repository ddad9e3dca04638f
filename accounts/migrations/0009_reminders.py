from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0008_former_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="wants_reminders",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="A mention or a follow request, after ten minutes.",
                verbose_name="email me what stays unread",
            ),
        ),
    ]
