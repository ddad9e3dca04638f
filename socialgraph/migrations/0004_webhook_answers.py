from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0003_lengths"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="gone_at",
            field=models.DateTimeField(editable=False, null=True, verbose_name="answered 410 Gone"),
        ),
        migrations.AddField(
            model_name="webhook",
            name="paused_until",
            field=models.DateTimeField(editable=False, null=True, verbose_name="paused until"),
        ),
        migrations.AlterField(
            model_name="webhook",
            name="url",
            field=models.CharField(max_length=500, verbose_name="address"),
        ),
    ]
