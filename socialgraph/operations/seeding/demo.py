"""The community that `bin/dev` starts with. Its people are fictional, and are in `demo.toml`."""

from random import Random

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.auth.addresses import vouch_for_main
from accounts.models import User
from feeds.trends import counting
from socialgraph.operations.seeding.figures import add_figures, add_viewers
from socialgraph.operations.seeding.groups import add_groups
from socialgraph.operations.seeding.history import History
from socialgraph.operations.seeding.people import add_people
from socialgraph.operations.seeding.script import ADMIN, MEMBER, read_cast, read_posts
from socialgraph.operations.seeding.uploads import Uploads


def create() -> None:
    """Add it to a site with no account, all or nothing. Only the clock varies the result."""
    cast, now, random, uploads = read_cast(), timezone.now(), Random(1), Uploads()
    with uploads.discarded_on_failure(), transaction.atomic():
        ids = add_people(cast, now, random)
        for name, person in cast.people.items():
            uploads.add_to_profile(ids[name], person)
        for name in (ADMIN, MEMBER):
            _allow_sign_in(User.objects.get(username=name))
        ids |= add_groups(cast, ids, uploads, now)
        History(ids, uploads, now, random).play(read_posts())
        add_figures(now, random)
        counting.count()
    add_viewers([ids[ADMIN], ids[MEMBER]])


def sign_ins() -> list[tuple[User, str]]:
    """The demo accounts whose password is still the one made for this home."""
    users = User.objects.filter(username__in=(ADMIN, MEMBER), email__endswith="@example.com")
    candidates = [(user, _password(user.username)) for user in users.order_by("username")]
    return [(user, password) for user, password in candidates if user.check_password(password)]


def _allow_sign_in(user: User) -> None:
    user.is_staff = user.is_superuser = user.username == ADMIN
    user.email = f"{user.username}@example.com"
    user.set_password(_password(user.username))
    user.save()
    vouch_for_main(user)


def _password(name: str) -> str:
    return settings.SOCIALGRAPH_HOME.secret(f"demo-{name}", nbytes=6)
