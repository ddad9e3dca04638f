import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from accounts.models import User
from core.models import Outbox
from core.outbox import jobs
from socialgraph.operations.models import ReconcileRun
from socialgraph.operations.reconcile.services import MAX_FINDINGS, reconcile, start


class Command(BaseCommand):
    help = "Compare the counts and the cache with the rows, and repair what differs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--check", action="store_true", help="repair nothing, and exit 1 on any difference"
        )

    def handle(self, *, check: bool, verbosity: int, **options: Any) -> None:
        run = start(ReconcileRun(repairs=not check))
        job = Outbox.objects.filter(handler=reconcile.name, payload__run_id=run.pk)
        is_hidden = None if verbosity else True  # Given `None`, tqdm draws only on a terminal.
        with tqdm(total=User.objects.count(), unit=" accounts", disable=is_hidden) as bar:
            while not run.finished_at:
                if failed := job.filter(failures__gt=0).first():
                    message = f"Stopped by {failed.last_error}. A worker will resume the run."
                    raise CommandError(message, returncode=2)
                if not jobs.run_next(job):  # A worker has this batch.
                    time.sleep(0.05)
                run.refresh_from_db()
                bar.update(run.accounts_checked - bar.n)

        for finding in run.findings.all():
            self.stdout.write(str(finding))
        if run.differences > MAX_FINDINGS:
            self.stdout.write(f"... and {run.differences - MAX_FINDINGS:,} more")
        self.stdout.write(f"accounts checked: {run.accounts_checked:,}")
        self.stdout.write(f"differences {'found' if check else 'repaired'}: {run.differences:,}")
        if check and run.differences:
            raise CommandError("The site differs from its rows. Run reconcile without --check.")
